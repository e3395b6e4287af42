package optimised

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/cc"
	"github.com/spukit/spukit/internal/testenv"
)

var signatureCount = flag.Int("signatures", 3, "how many programs of functions with random signatures to run")

// TestRandomSignatures compiles the callers and the callees apart, each in every way. Both sides hold
// the values that they expect as constants, and print the name of any that did not arrive.
func TestRandomSignatures(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*signatureCount; seed++ {
		w := signatureWriter{dice: newDice(seed)}
		callers, callees := w.program()
		calling, called := translations(t, "callers", callers), translations(t, "callees", callees)
		for from, caller := range calling {
			for to, callee := range called {
				if _, printed, err := run(t.Context(), spukit.Options{}, false, caller, callee); err != nil || printed != "done\n" {
					t.Errorf("seed %d, from %s to %s: %v\n%s", seed, from, to, err, printed)
				}
			}
		}
		if t.Failed() {
			t.Fatalf("%s\n%s", callers, callees)
		}
	}
}

// translations returns a source's assembly, by how it was compiled.
func translations(t *testing.T, name, source string) map[string]spukit.File {
	files := map[string]spukit.File{}
	for _, level := range []cc.Level{cc.O0, cc.O3} {
		result, err := cc.Compile(name+".c", []byte("#define SPARED(x) 0\n"+source), cc.Options{Level: level})
		testenv.Check(t, err)
		files[fmt.Sprint("level ", level)] = spukit.File{Name: name + ".s", Data: result.Assembly}
	}
	if *gcc != "" {
		path := filepath.Join(t.TempDir(), name+".c")
		testenv.Check(t, os.WriteFile(path, []byte(sparedByGCC+source), 0o666))
		files["GCC"] = withGCC(path, "-O2")
	}
	return files
}

const (
	functionsEach = 8

	// GCC 4.6.4 reads a char or a short on the stack from the start of its quadword. Its own callers
	// put it in the preferred slot, as ours do, so such parameters of its functions are not checked.
	sparedByGCC = "#define SPARED(x) ((quads += (sizeof x + 15) / 16) > 72 && sizeof x < 4)\n"

	signaturePrelude = `int puts(const char *);
typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));
`
)

// A sample is a type, and values for some of its parts.
type sample struct {
	typ   string
	parts []part
}

type part struct{ path, value string }

func (s sample) within(prefix string) (parts []part) {
	for _, p := range s.parts {
		parts = append(parts, part{prefix + p.path, p.value})
	}
	return parts
}

// defined returns statements that make a variable of the sample.
func (s sample) defined(name string) string {
	text := fmt.Sprintf("\t%s %s;\n", s.typ, name)
	for _, p := range s.within(name) {
		text += fmt.Sprintf("\t%s = %s;\n", p.path, p.value)
	}
	return text
}

func (s sample) checked(name string) (text string) {
	for _, p := range s.within(name) {
		text += fmt.Sprintf("\tif (%s != %s) puts(%[1]q);\n", p.path, p.value)
	}
	return text
}

// promoted returns the type in which the sample passes through an ellipsis.
func (s sample) promoted() string {
	switch s.typ {
	case "_Bool", "signed char", "unsigned char", "short", "unsigned short":
		return "int"
	case "float":
		return "double"
	}
	return s.typ
}

type signatureWriter struct {
	dice
	types []string
}

func (w *signatureWriter) program() (callers, callees string) {
	var prototypes, calls string
	for n := range functionsEach {
		name := fmt.Sprint("f", n)
		arguments, result := make([]sample, 1+w.IntN([]int{4, 12, 12, 90}[w.IntN(4)])), w.sample(2)
		named := len(arguments)
		if w.IntN(3) == 0 {
			named = 1 + w.IntN(named)
		}
		var names, parameters []string
		var setting, checking string
		for i := range arguments {
			a, variable := w.sample(2), fmt.Sprintf("%s_%d", name, i)
			names, setting = append(names, variable), setting+a.defined(variable)
			if i < named {
				parameters = append(parameters, a.typ+" "+variable)
				checking += fmt.Sprintf("\tif (!SPARED(%s)) {\n%s\t}\n", variable, a.checked(variable))
			} else {
				checking += fmt.Sprintf("\t%s %s = __builtin_va_arg(list, %s);\n%s", a.typ, variable, a.promoted(), a.checked(variable))
			}
		}
		if named < len(arguments) {
			parameters = append(parameters, "...")
			checking = fmt.Sprintf("\t__builtin_va_list list;\n\t__builtin_va_start(list, %s);\n%s", names[named-1], checking)
		}
		head := fmt.Sprintf("%s %s(%s)", result.typ, name, strings.Join(parameters, ", "))
		prototypes += head + ";\n"
		callees += fmt.Sprintf("%s\n{\n%s\tint quads = sizeof result > 72 * 16;\n%s\treturn result;\n}\n", head, result.defined("result"), checking)
		callers += fmt.Sprintf("void call_%s(void)\n{\n%s\t%s from_%[1]s = %[1]s(%[4]s);\n%s}\n", name, setting, result.typ, strings.Join(names, ", "), result.checked("from_"+name))
		calls += fmt.Sprintf("\tcall_%s();\n", name)
	}
	shared := signaturePrelude + strings.Join(w.types, "") + prototypes
	return shared + callers + "int main(void)\n{\n" + calls + "\tputs(\"done\");\n\treturn 0;\n}\n", shared + callees
}

// sample nests structs and unions to a depth.
func (w *signatureWriter) sample(depth int) sample {
	scalar := func(typ string, value any) sample {
		return sample{typ, []part{{"", fmt.Sprintf("(%s)%v", typ, value)}}}
	}
	switch n := w.IntN(10); {
	case n < 3 && depth > 0:
		return w.record(depth - 1)
	case n < 4:
		return sample{w.oneOf("ints", "floats", "bytes"), []part{{"[0]", fmt.Sprint(w.IntN(256))}, {"[3]", fmt.Sprint(w.IntN(256))}}}
	case n < 6:
		return scalar(w.oneOf("float", "double", "long double", "_Complex float", "_Complex double"), float32(w.IntN(1<<12))/4)
	case n < 7:
		return scalar("void *", w.IntN(1<<18))
	}
	return scalar(w.oneOf("_Bool", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long long"), fmt.Sprint(w.Uint64(), "ull"))
}

func (w *signatureWriter) record(depth int) (s sample) {
	kind, members := w.oneOf("struct", "struct", "struct", "union"), ""
	for i := range 1 + w.IntN(4) {
		if kind == "union" {
			s.parts = nil // it holds its last member
		}
		m, name := w.sample(depth), fmt.Sprint("m", i)
		switch w.IntN(6) {
		case 0:
			width := 1 + w.IntN(32)
			members += fmt.Sprintf(" unsigned %s : %d;", name, width)
			s.parts = append(s.parts, part{"." + name, fmt.Sprint(w.Uint32()>>(32-width), "u")})
		case 1:
			length := 1 + w.IntN(5)
			if !strings.HasPrefix(m.typ, "record") && w.IntN(3) == 0 { // some need more registers than there are
				length = 1 + w.IntN(100)
			}
			members += fmt.Sprintf(" %s %s[%d];", m.typ, name, length)
			s.parts = append(s.parts, m.within(fmt.Sprintf(".%s[%d]", name, length-1))...)
		default:
			members += fmt.Sprintf(" %s %s;", m.typ, name)
			s.parts = append(s.parts, m.within("."+name)...)
		}
	}
	s.typ = fmt.Sprint("record", len(w.types))
	w.types = append(w.types, fmt.Sprintf("typedef %s {%s } %s;\n", kind, members, s.typ))
	return s
}
