package report

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/spukit/spukit/emu/report/internal/counts"
	"github.com/spukit/spukit/internal/english"
)

// The source gets this much of the page. Past it, the coldest lines are left out.
const (
	sourceBudget = 1500 << 10 // bytes
	longestLine  = 200        // characters
	contextLines = 2
)

type sourceFile struct {
	Name, Share string
	Open        bool
	Rows        []*sourceRow

	text   []string
	rows   map[int]*sourceRow
	cycles uint64
}

// A sourceRow is a line of source or, for code without a line table, an instruction.
type sourceRow struct {
	Anchor, Label, Text  string
	Runs, Cycles, Stalls string
	Tip                  string
	Bar                  []slice
	Hot, AfterGap        bool

	file   *sourceFile
	number int
	runs   uint64
	cycles counts.Cycles
	notes  []string
	shown  bool
}

type sourceView struct {
	files []*sourceFile // the costliest first
	rowOf map[*counts.Site]*sourceRow
	spent int // of the budget
}

func newSourceView(programs []*counts.Program, total uint64) *sourceView {
	v := &sourceView{rowOf: map[*counts.Site]*sourceRow{}}
	var ran []*sourceRow
	for _, p := range programs {
		ran = append(ran, v.addProgram(p)...)
	}
	slices.SortStableFunc(v.files, func(a, b *sourceFile) int { return cmp.Compare(b.cycles, a.cycles) })
	slices.SortStableFunc(ran, func(a, b *sourceRow) int { return cmp.Compare(b.cycles.Total(), a.cycles.Total()) })
	for _, row := range ran {
		row.describe(ran[0].cycles.Total(), total)
	}
	for _, row := range ran {
		v.show(row.file, row.number)
		for n := row.number - contextLines; n <= row.number+contextLines; n++ {
			v.show(row.file, n)
		}
	}
	for i, f := range v.files {
		for n := range f.text {
			v.show(f, n+1)
		}
		f.Share, f.Open = english.Percent(f.cycles, total), i == 0 || f.cycles*10 >= total
		last := 0
		for _, n := range slices.Sorted(maps.Keys(f.rows)) {
			if row := f.rows[n]; row.shown {
				row.Anchor, row.AfterGap = fmt.Sprintf("f%dl%d", i, n), last > 0 && n != last+1
				f.Rows, last = append(f.Rows, row), n
			}
		}
	}
	v.files = slices.DeleteFunc(v.files, func(f *sourceFile) bool { return len(f.Rows) == 0 })
	return v
}

// addProgram gives each site's counts to its row, and returns the new rows.
func (v *sourceView) addProgram(p *counts.Program) (rows []*sourceRow) {
	files := map[string]*sourceFile{}
	for _, s := range p.Sites {
		at := p.Locate(s.Place)
		f := files[at.File]
		if f == nil {
			f = &sourceFile{Name: cmp.Or(at.File, "Code without source lines"), text: p.Image.Source(at.File), rows: map[int]*sourceRow{}}
			files[at.File], v.files = f, append(v.files, f)
		}
		row := &sourceRow{file: f, number: at.Line, Label: fmt.Sprint(at.Line), Text: cmp.Or(at.Text, "\t"+s.Inst.Format(s.PC))}
		if at.Line == 0 {
			row.number, row.Label = int(s.Overlay)<<16+int(s.PC/4)+1, fmt.Sprintf("%05x", s.PC)
			if at.Symbol != "" && at.Offset == 0 {
				row.Text = at.Symbol + ":" + row.Text
			}
		}
		if f.rows[row.number] == nil {
			f.rows[row.number], rows = row, append(rows, row)
		}
		row = f.rows[row.number]
		v.rowOf[s], row.runs, f.cycles = row, max(row.runs, s.Runs), f.cycles+s.Cycles.Total()
		row.cycles.Add(&s.Cycles)
		if waits := s.Waits(); len(waits) > 0 && waits[0].Cycles > 0 && len(row.notes) < 2 {
			from := waits[0].Key
			row.notes = append(row.notes, fmt.Sprintf("%v waits for %s from %s", s.Inst.Op(), p.Register(from.Reg, s, p.At(from.Producer)), p.Where(from.Producer)))
		}
	}
	return rows
}

func (row *sourceRow) describe(hottest, total uint64) {
	cycles := row.cycles.Total()
	row.Runs, row.Cycles, row.Stalls = english.Number(row.runs), english.Number(cycles), worstStall(&row.cycles, row.runs)
	row.Bar, row.Hot = slicesOf(&row.cycles, hottest), cycles*leastShare >= total
	tip := []string{fmt.Sprintf("%s, %.1f%% of the run", english.Count(cycles, "cycle"), english.Share(cycles, total))}
	for _, part := range row.Bar {
		tip = append(tip, part.Cycles+" "+part.Words)
	}
	row.Tip = strings.Join(append(tip, row.notes...), "\n")
}

// show puts a line on the page, if there is such a line and room for it.
func (v *sourceView) show(f *sourceFile, number int) {
	row := f.rows[number]
	if v.spent > sourceBudget || row != nil && row.shown || row == nil && (number < 1 || number > len(f.text)) {
		return
	}
	if row == nil {
		row = &sourceRow{Label: fmt.Sprint(number), Text: f.text[number-1]}
		f.rows[number] = row
	}
	const rowMarkup, sliceMarkup = 200, 50
	row.shown, row.Text = true, shorten(strings.ToValidUTF8(row.Text, "\uFFFD"), longestLine)
	v.spent += rowMarkup + sliceMarkup*len(row.Bar) + len(template.HTMLEscapeString(row.Text+row.Tip+row.Stalls))
}

// anchor returns the id of a site's row, or "" if that is not on the page.
func (v *sourceView) anchor(s *counts.Site) string { return v.rowOf[s].Anchor }
