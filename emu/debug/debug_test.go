package debug

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
)

var update = flag.Bool("update", false, "rewrite the table in docs/debugger.md")

func TestManualListsTheCommands(t *testing.T) {
	const path, head = "../../docs/debugger.md", "| Command | Short | What it does |\n|---|---|---|\n"
	table := head
	for _, c := range commands() {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", c.synopsis(), strings.Join(c.names[1:], ", "), c.help)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), head)
	rows, after, _ := strings.Cut(rest, "\n#")
	if *update {
		err = os.WriteFile(path, []byte(before+table+"\n#"+after), 0o666)
	} else if head+rows != table {
		t.Errorf("%s is stale; run go test ./emu/debug -update", path)
	}
	if err != nil {
		t.Fatal(err)
	}
}

const countdown = `
_start:	il	$3, 5
loop:	brsl	$lr, store
	ai	$3, $3, -1
	brnz	$3, loop
	stop	0x2000
store:	stqr	$3, cell
	bi	$lr
	.balign	16
cell:	.space	16
`

func session(t *testing.T, script string) (transcript string) {
	t.Helper()
	image, _, err := spukit.Build([]spukit.File{{Name: "k.s", Data: []byte(countdown)}}, spukit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(script, "\n")
	var out strings.Builder
	read := func() (line string, err error) {
		if len(lines) == 0 {
			return "", io.EOF
		}
		line, lines = lines[0], lines[1:]
		return line, nil
	}
	_, _ = New(read, &out).Run(emu.Config{MaxCycles: 5000}, func(config emu.Config) (*emu.Result, error) {
		m, err := emu.New(config)
		if err != nil {
			t.Fatal(err)
		}
		return m.Execute(t.Context(), emu.Job{Image: image, SPEs: 2})
	})
	return out.String()
}

func TestGoingBackRestoresEverything(t *testing.T) {
	const look = "\ninfo registers\ninfo pipeline\ninfo spes\nprint cell"
	for steps := 1; steps < 20; steps++ {
		there := fmt.Sprintf("set $7=9\nstepi %d", steps)
		direct := session(t, there+look)
		detour := session(t, there+"\nstepi\nset cell=77\n\nstepi\nreverse-stepi 2"+look)
		if want := direct[strings.Index(direct, "$1 ="):]; !strings.HasSuffix(detour, want) {
			t.Fatalf("after %d steps, got\n%s\nwant it to end with\n%s", steps, detour, want)
		}
	}
}

func TestEmptyLineRepeatsAStep(t *testing.T) {
	if transcript := session(t, "next\n\n\n"); !strings.HasSuffix(transcript, "3 | loop:\tbrsl\t$lr, store\n") {
		t.Errorf("four steps do not go once round the loop:\n%s", transcript)
	}
}

func FuzzCommands(f *testing.F) {
	for _, seed := range []string{
		"b store if $3:f32 <= 1e9\nc\nrc\nrs 3\nfin\nx/4i $pc\nl 99\nc\nc\nrun",
		"watch cell:u8:40\nwatch *$3\nspe 1\nc\nset $lr=4\nrn\nreverse-finish\nu\nd 1\ninfo p",
		"b *0x40000\nb k.s:-1\np/99999999999xg cell\nx/s $fpscr\ndisas cell+4\nhelp a\n/\ninfo",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		if strings.Contains(script, "@") || len(script) > 300 {
			t.Skip("it would read files, or take long")
		}
		if transcript := session(t, script); !strings.HasPrefix(transcript, "SPE 0, cycle 0: _start") {
			t.Errorf("the session starts with %q", transcript)
		}
	})
}
