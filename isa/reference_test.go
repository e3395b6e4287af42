package isa

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/instructions.md")

const referenceHead = `# Instruction reference

This page is made from the instruction table, by ` + "`go test ./isa -update`" + `. The debugger's ` + "`help NAME`" + ` shows the same.

` + "`rt`, `ra`, `rb` and `rc`" + ` are registers. Unless a row says otherwise, an instruction works on each of a register's four words,
and an address or a condition is word 0, the preferred slot. The latency is the number of cycles until the result can be
read; where there are two, the second is the PowerXCell 8i's. [The timing model](timing.md) has the rest.
`

func TestReferencePageIsCurrent(t *testing.T) {
	const path = "../docs/instructions.md"
	page := referenceHead
	for _, pipe := range []Pipe{Even, Odd} {
		page += fmt.Sprintf("\n## The %v pipe\n\n| Instruction | Class | Latency | What it does | Ranges |\n|---|---|---|---|---|\n", pipe)
		for m := range Mnemonics() {
			if m.Op.Info().Class.Pipe() == pipe {
				page += referenceRow(m)
			}
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(stored), "\r", "") != page {
		t.Errorf("%s is stale; run go test ./isa -update (%v)", path, err)
	}
}

func referenceRow(m *Mnemonic) string {
	info := m.Op.Info()
	latency, newer := fmt.Sprint(info.Class.Latency(Cell)), fmt.Sprint(info.Class.Latency(PowerXCell))
	switch {
	case info.Writes == 0:
		latency = ""
	case info.Has(PowerXCellOnly):
		latency = "none; " + newer
	case latency != newer:
		latency += "; " + newer
	}
	var ranges []string
	for _, o := range m.Operands {
		if (o.Kind == Immediate || o.Kind == Displacement) && o.UsefulMax-o.UsefulMin > 0 {
			ranges = append(ranges, fmt.Sprintf("%s: %d to %d", o.Name, o.UsefulMin, o.UsefulMax))
		}
	}
	return fmt.Sprintf("| `%s` | %v | %s | %s | %s |\n", m.Synopsis(), info.Class, latency, strings.ReplaceAll(m.Summary(), "|", `\|`), strings.Join(ranges, ", "))
}
