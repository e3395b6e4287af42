// Package script parses linker scripts in GNU ld's language.
package script

import (
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A Script is a file of commands.
type Script struct {
	Commands []*Command `parser:"( @@ | ';' | ',' )*"`
}

// A Command stands outside any braces. At most one field is set, as in the other unions here.
type Command struct {
	Pos         lexer.Position
	Action      *Action      `parser:"  @@"`
	Sections    *Sections    `parser:"| 'SECTIONS' @@"`
	Memory      []*Region    `parser:"| 'MEMORY' '{' ( @@ | ',' )* '}'"`
	Insert      *Insert      `parser:"| 'INSERT' @@"`
	Directive   *Directive   `parser:"| @@"`
	Unsupported *Unsupported `parser:"| @@"`
}

// An Action may stand at every level of a script.
type Action struct {
	Pos        lexer.Position
	Assignment *Assignment `parser:"  @@"`
	Provide    *Provide    `parser:"| @@"`
	Assert     *Assert     `parser:"| 'ASSERT' '(' @@ ')'"`
	Entry      *Name       `parser:"| 'ENTRY' '(' @@ ')'"`
}

// An Assignment sets a symbol or the location counter.
type Assignment struct {
	Target Target `parser:"@@"`
	Value  *Expr  `parser:"@@"`
}

// Provide is an assignment that is weak, or hides its symbol, or both.
type Provide struct {
	Keyword    string      `parser:"@( 'PROVIDE' | 'PROVIDE_HIDDEN' | 'HIDDEN' )"`
	Assignment *Assignment `parser:"'(' @@ ')'"`
}

// Assert fails the link unless its condition holds.
type Assert struct {
	Condition *Expr `parser:"@@ ','"`
	Message   Name  `parser:"@@"`
}

// A Directive is a command that takes a list of names.
type Directive struct {
	Keyword string      `parser:"@( 'INPUT' | 'GROUP' | 'STARTUP' | 'SEARCH_DIR' | 'EXTERN' | 'OUTPUT' | 'OUTPUT_FORMAT' | 'OUTPUT_ARCH' | 'TARGET' | 'REGION_ALIAS' | 'NOCROSSREFS' | 'NOCROSSREFS_TO' | 'LD_FEATURE' | 'FORCE_COMMON_ALLOCATION' )"`
	Args    []*Argument `parser:"( '(' ( @@ | ',' )* ')' )?"`
}

// An Argument of a Directive is a name, or a list that AS_NEEDED wraps.
type Argument struct {
	Needed []*Argument `parser:"  'AS_NEEDED' '(' ( @@ | ',' )* ')'"`
	Name   *Pattern    `parser:"| @@"`
}

// Unsupported is a command of GNU's that has no use on the SPU, and all that follows it.
type Unsupported struct {
	Keyword string   `parser:"@( 'PHDRS' | 'VERSION' | 'INHIBIT_COMMON_ALLOCATION' | 'FORCE_GROUP_ALLOCATION' )"`
	Rest    []string `parser:"@( Word | String | Punct )*"`
}

// Insert moves the statements before it into another script's layout.
type Insert struct {
	Before  bool `parser:"( @'BEFORE' | 'AFTER' )"`
	Section Name `parser:"@@"`
}

// A Region is a named range of addresses.
type Region struct {
	Name       Name     `parser:"@@"`
	Attributes []string `parser:"( '(' @( Word | '!' )* ')' )? ':'"`
	Origin     *Expr    `parser:"( 'ORIGIN' | 'org' | 'o' ) '=' @@ ','?"`
	Length     *Expr    `parser:"( 'LENGTH' | 'len' | 'l' ) '=' @@"`
}

// Sections is the layout: statements in the order of their addresses.
type Sections struct {
	Statements []*Statement `parser:"'{' ( @@ | ';' | ',' )* '}'"`
}

// A Statement stands inside SECTIONS.
type Statement struct {
	Action  *Action        `parser:"  @@"`
	Overlay *Overlay       `parser:"| 'OVERLAY' @@"`
	Section *OutputSection `parser:"| @@"`
}

// An OutputSection says where a section of the output goes and what it holds.
type OutputSection struct {
	Name       Name   `parser:"@@"`
	Addr       *Expr  `parser:"@@?"`
	Type       string `parser:"( '(' @( 'NOLOAD' | 'DSECT' | 'COPY' | 'INFO' | 'OVERLAY' | 'READONLY' )? ')' )? ':'"`
	LoadAddr   *Expr  `parser:"( 'AT' '(' @@ ')' )?"`
	Align      *Expr  `parser:"( 'ALIGN' '(' @@ ')' | 'ALIGN_WITH_INPUT' )?"`
	SubAlign   *Expr  `parser:"( 'SUBALIGN' '(' @@ ')' )?"`
	Constraint string `parser:"@( 'ONLY_IF_RO' | 'ONLY_IF_RW' )?"`
	Body       Body   `parser:"@@"`
}

// An Overlay is output sections that share one address and are stored one after another.
type Overlay struct {
	Addr        *Expr             `parser:"@@? ':'"`
	NoCrossRefs bool              `parser:"@'NOCROSSREFS'?"`
	LoadAddr    *Expr             `parser:"( 'AT' '(' @@ ')' )?"`
	SubAlign    *Expr             `parser:"( 'SUBALIGN' '(' @@ ')' )?"`
	Sections    []*OverlaySection `parser:"'{' ( @@ | ',' )* '}'"`
	Trailers    []*Trailer        `parser:"@@*"`
}

// An OverlaySection is one section of an Overlay.
type OverlaySection struct {
	Name Name `parser:"@@"`
	Body Body `parser:"@@"`
}

// A Body is an output section's contents and what follows them.
type Body struct {
	Items    []*Item    `parser:"'{' ( @@ | ';' | ',' )* '}'"`
	Trailers []*Trailer `parser:"@@*"`
}

// A Trailer follows the braces of a section.
type Trailer struct {
	Region     *Name `parser:"  '>' @@"`
	LoadRegion *Name `parser:"| 'AT' '>' @@"`
	Fill       *Expr `parser:"| '=' @@"`
}

// An Item stands inside an output section.
type Item struct {
	Action  *Action `parser:"  @@"`
	Data    *Data   `parser:"| @@"`
	Fill    *Expr   `parser:"| 'FILL' '(' @@ ')'"`
	Ignored bool    `parser:"| @( 'CONSTRUCTORS' | 'CREATE_OBJECT_SYMBOLS' )"`
	Kept    *Inputs `parser:"| 'KEEP' '(' @@ ')'"`
	Inputs  *Inputs `parser:"| @@"`
}

// Data is a number stored in the section.
type Data struct {
	Keyword string `parser:"@( 'BYTE' | 'SHORT' | 'LONG' | 'QUAD' | 'SQUAD' )"`
	Value   *Expr  `parser:"'(' @@ ')'"`
}

// Inputs selects input sections: those of the files, or all if no sections are named.
type Inputs struct {
	Flags    []string    `parser:"( 'INPUT_SECTION_FLAGS' '(' ( @( '!' | Word ) | '&' )* ')' )?"`
	Files    Selector    `parser:"@@"`
	Sections []*Selector `parser:"( '(' ( @@ | ',' )* ')' )?"`
}

// A Selector is a pattern, perhaps inside sorting functions and after files to leave out.
type Selector struct {
	Except  []*Pattern `parser:"( 'EXCLUDE_FILE' '(' @@* ')' )?"`
	Sort    string     `parser:"( @( 'SORT' | 'SORT_BY_NAME' | 'SORT_BY_ALIGNMENT' | 'SORT_BY_INIT_PRIORITY' | 'SORT_NONE' )"`
	Inner   *Selector  `parser:"  '(' @@ ')'"`
	Pattern *Pattern   `parser:"| @@ )"`
}

// tokenKinds names the scanner's tokens for the grammar. Parse scans by itself,
// because INCLUDE needs a Loader.
type tokenKinds struct{}

func (tokenKinds) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Word": wordToken, "String": stringToken, "Punct": punctToken}
}

func (tokenKinds) Lex(string, io.Reader) (lexer.Lexer, error) {
	return &scanner{tokens: []lexer.Token{lexer.EOFToken(lexer.Position{})}}, nil
}

// Every choice in the grammar shows in its first token, so a mistake is reported where it is.
var parser = sync.OnceValue(func() *participle.Parser[Script] {
	return participle.MustBuild[Script](participle.Lexer(tokenKinds{}), participle.UseLookahead(0))
})

// Parse reads a script. Its errors are [participle.Error] values.
func Parse(name string, text []byte, load Loader) (*Script, error) {
	s := &scanner{load: load}
	end, err := s.scan(name, text)
	if err != nil {
		return nil, err
	}
	if err := s.expandIncludes(0, 0); err != nil {
		return nil, err
	}
	s.tokens = append(s.tokens, lexer.EOFToken(end))
	tokens, err := lexer.Upgrade(s)
	if err != nil {
		return nil, err
	}
	return parser().ParseFromLexer(tokens)
}

// Assigns returns the action's assignment, if it has one, and whether that
// holds only for a symbol that is used and otherwise undefined.
func (a *Action) Assigns() (assignment *Assignment, provided bool) {
	if a.Provide != nil {
		return a.Provide.Assignment, a.Provide.Keyword != "HIDDEN"
	}
	return a.Assignment, false
}

// Explain words an error of [Parse] without the names of the grammar's rules.
func Explain(err participle.Error) string {
	message, rule, _ := strings.Cut(err.Message(), " (expected ")
	message = strings.Replace(message, `unexpected token "<EOF>"`, "the script ends too early", 1)
	if next, notQuoted := strconv.QuotedPrefix(rule); notQuoted == nil {
		message += "; expected " + next
	}
	return message
}
