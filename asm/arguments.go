package asm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spukit/spukit/asm/internal/syntax"
)

// An argumentReader reads the arguments of a macro or .irp, or the parameters of
// a .macro. Commas or blanks separate them.
type argumentReader struct {
	a    *assembler
	text string // what is left, squeezed
}

func (a *assembler) arguments() argumentReader {
	return argumentReader{a, syntax.Squeeze(a.rest.In(a.text))}
}

func (r *argumentReader) accept(c byte) bool {
	if r.text == "" || r.text[0] != c {
		return false
	}
	r.text = r.text[1:]
	return true
}

func (r *argumentReader) skipSeparator() {
	r.accept(' ')
	r.accept(',')
	r.accept(' ')
}

func (r *argumentReader) take(n int) string {
	taken := r.text[:n]
	r.text = r.text[n:]
	return taken
}

func (r *argumentReader) name() string { return r.take(syntax.NameLength(r.text)) }

// next reads one argument and the separator after it.
func (r *argumentReader) next() (argument string, err error) {
	defer r.skipSeparator()
	switch alternate := r.a.alternate; {
	case r.text == "":
		return "", nil
	case r.text[0] == '"' && alternate:
		return `"` + r.quoted() + `"`, nil
	case r.text[0] == '"':
		return r.quoted(), nil
	case r.text[0] == '<' && alternate:
		return r.bracketed(), nil
	case r.text[0] == '%' && alternate:
		r.take(1)
		return r.evaluated()
	}
	return r.plain(r.a.alternate), nil
}

// plain reads up to a comma, or to a blank outside brackets.
func (r *argumentReader) plain(stopAtAngle bool) string {
	depth := 0
	for i := 0; i < len(r.text); i++ {
		switch c := r.text[i]; {
		case c == ',' || c == ' ' && depth == 0 || c == '<' && stopAtAngle:
			return r.take(i)
		case c == '(' || c == '[':
			depth++
		case (c == ')' || c == ']') && depth > 0:
			depth--
		case c == '"':
			i += strings.IndexByte(r.text[i+1:], '"') + 1
		}
	}
	return r.take(len(r.text))
}

// quoted reads a string and returns what is between its quotes. Two quotes stand for one.
func (r *argumentReader) quoted() string {
	var out []byte
	for r.take(1); r.text != ""; {
		switch c := r.take(1)[0]; {
		case c == '"' && !r.accept('"'):
			return string(out)
		case c == '\\' && r.text != "":
			out = append(out, c, r.take(1)[0])
		case c == '!' && r.a.alternate && r.text != "":
			out = append(out, r.take(1)[0])
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

// bracketed reads .altmacro's <text>, in which ! quotes the next character.
func (r *argumentReader) bracketed() string {
	var out []byte
	depth := 0
	for r.take(1); r.text != ""; {
		c := r.take(1)[0]
		switch {
		case c == '>' && depth == 0:
			return string(out)
		case c == '>':
			depth--
		case c == '<':
			depth++
		case c == '!' && r.text != "":
			c = r.take(1)[0]
		}
		out = append(out, c)
	}
	return string(out)
}

// evaluated reads .altmacro's %expression and returns its value in decimal.
func (r *argumentReader) evaluated() (string, error) {
	a := r.a
	text := r.plain(false)
	s := syntax.Scanner{Text: "x " + text} // the grammar wants a head
	tokens, _ := s.Rest(nil, syntax.End)
	statement, failure := a.parser.Parse(s.Text, tokens)
	if failure != nil || statement.Form != syntax.Operation || len(statement.Operands) != 1 || !statement.Operands[0].Plain() {
		return "", problemAt(a.rest, "expected an expression after %%, found %q", text)
	}
	// Its tokens are not in the statement's text, so problems point at the arguments, as for .eqv.
	a.lazyDepth, a.lazyUse = a.lazyDepth+1, a.rest
	v, err := a.evaluateSteps(statement.Operands[0].Value, tokens, s.Text, a.reference)
	a.lazyDepth--
	if err != nil {
		asProblem(err).span = a.rest
		return "", err
	}
	n, err := a.constantOf(v, a.rest)
	return strconv.FormatInt(n, 10), err
}

// A parameter is "name[:req|:vararg][=default]".
type parameter struct {
	name      string
	otherwise string
	required  bool
	variadic  bool
}

// maxParameters keeps the work of one call small.
const maxParameters = 1000

func (r *argumentReader) parameters() ([]parameter, error) {
	var parameters []parameter
	for r.skipSeparator(); r.text != ""; r.skipSeparator() {
		p := parameter{name: r.name()}
		switch {
		case p.name == "":
			return nil, problemAt(r.a.rest, "expected the name of a parameter, found %q", r.text)
		case parameterIndex(parameters, p.name) >= 0:
			return nil, problemAt(r.a.rest, "there are two parameters named %s", p.name)
		case len(parameters) > 0 && parameters[len(parameters)-1].variadic:
			return nil, problemAt(r.a.rest, "the :vararg parameter must be the last")
		case len(parameters) == maxParameters:
			return nil, problemAt(r.a.rest, "there are more parameters than the limit of %d", maxParameters)
		}
		if r.accept(':') {
			qualifier := r.name()
			if p.required, p.variadic = qualifier == "req", qualifier == "vararg"; !p.required && !p.variadic {
				return nil, problemAt(r.a.rest, "unknown qualifier :%s of parameter %s (:req or :vararg)", qualifier, p.name)
			}
		}
		if r.accept('=') {
			var err error
			if p.otherwise, err = r.next(); err != nil {
				return nil, err
			}
		}
		parameters = append(parameters, p)
	}
	return parameters, nil
}

func parameterIndex(parameters []parameter, name string) int {
	return slices.IndexFunc(parameters, func(p parameter) bool { return p.name == name })
}

// bind matches a call's arguments with a macro's parameters.
func (r *argumentReader) bind(m *macro, values []string) error {
	position, sawKeyword := 0, false
	for r.text != "" {
		i := position
		if n := syntax.NameLength(r.text); n > 0 && !r.a.alternate && strings.HasPrefix(r.text[n:], "=") && !strings.HasPrefix(r.text[n:], "==") {
			name := r.name()
			r.accept('=')
			if i, sawKeyword = parameterIndex(m.parameters, name), true; i < 0 {
				return m.misuse(r.a.rest, "macro %s has no parameter %s", m.name, name)
			}
		} else if position++; sawKeyword {
			return m.misuse(r.a.rest, "an argument without a name cannot follow one with a name")
		} else if i >= len(m.parameters) {
			return m.misuse(r.a.rest, "too many arguments: macro %s takes %d", m.name, len(m.parameters)).
				note("blanks separate arguments as commas do; put quotes around one that holds either")
		} else if m.parameters[i].variadic {
			values[i] = r.take(len(r.text))
			break
		}
		var err error
		if values[i], err = r.next(); err != nil {
			return err
		}
	}
	for i, p := range m.parameters {
		if values[i] == "" && p.required {
			return m.misuse(r.a.statementSpan(), "macro %s needs a value for %s", m.name, p.name)
		} else if values[i] == "" {
			values[i] = p.otherwise
		}
	}
	return nil
}
