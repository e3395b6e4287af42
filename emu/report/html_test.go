package report

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spukit/spukit/emu"
)

var screenshot = flag.String("screenshot", "", "save a picture of the page in this file")

func TestPageInChromium(t *testing.T) {
	source, err := os.ReadFile("testdata/brighten.s")
	if err != nil {
		t.Fatal(err)
	}
	job := call(build(t, "brighten.s", string(source), nil))
	job.SPEs = 2
	r, _ := record(t, emu.Config{}, job)
	b := newBrowser(t)
	b.open(text(t, r.WriteHTML), 1200, 1165)
	if *screenshot != "" {
		b.screenshot(*screenshot)
	}

	// Source stays text.
	b.expect(`$("#f0l24").lastChild.textContent`, strings.Split(string(source), "\n")[23])
	b.expect(`document.title + $$("script").length`, "brighten.s: where the cycles went1")

	// Pointing at fma shows its wait, and lights the load that it waits for.
	const fma = `.slot[data-step="2"]`
	b.expect(`$("#tip").hidden + " " + $$(".lit").length`, "true 0")
	b.hover(fma)
	b.expect(`!$("#tip").hidden && $("#tip").textContent.includes("$x comes from lqd at brighten.s:22, after a wait of 5 cycles")`, "true")
	b.expect(`$$(".lit").map(e => e.dataset.step ?? "from " + e.dataset.from)`, "1,2,from 1")

	b.click(fma)
	b.expect(`$(":target").cells[0].textContent + " " + $(":target").cells[4].textContent`, "23 5 dependency")
	b.expect(`(r => r.top > 0 && r.bottom < innerHeight)($(":target").getBoundingClientRect())`, "true")

	b.hover(".lane i.get")
	b.expect(`$("#tip").textContent.split("\n")[0]`, "DMA in, 4,096 bytes")

	// The keyboard alone: from the loop's title into its timeline, down it, and on to a line.
	b.eval(`$(".loop h3 a").focus()`)
	for _, key := range []string{"Tab", "ArrowDown"} {
		b.press(key)
	}
	b.expect(`document.activeElement.dataset.step + " " + $("#tip").textContent.slice(0, 3)`, "1 lqd")
	b.press("Enter")
	b.expect(`document.activeElement.id`, "f0l22")

	b.eval(`$("#zoom").focus()`)
	b.press("ArrowRight")
	b.expect(`Math.round($("#close-up").offsetWidth / $("#close-up").parentNode.clientWidth)`, "2")

	const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`
	b.expect(isDark, "false")
	b.send("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": "dark"}}})
	b.expect(isDark, "true")
	b.click("#theme")
	b.expect(isDark, "false")

	if len(b.problems) > 0 {
		t.Errorf("the page has errors or needs other files: %v", b.problems)
	}
}

// The largest page: local store full of lines that swell when escaped, long loops, and 16 busy SPEs.
func TestPageStaysSmall(t *testing.T) {
	source := ".include \"dma.inc\"\nf: ila $20, buffer\nil $21, 16\nil $22, 0\nil $12, 150\nagain: dma_get $20, $4, $21, $22\ndma_put $20, $4, $21, $22\ndma_wait $22\nai $12, $12, -1\nbrnz $12, again\n"
	line := "fma $5, $6, $5, $6 # " + strings.Repeat(`"`, 300) + "\nselb $6, $5, $6, $5\n"
	for i := range 8 {
		source += fmt.Sprintf("il $11, 12\nloop%d:\n%sai $11, $11, -1\nbrnz $11, loop%[1]d\n", i, strings.Repeat(line, 500))
	}
	job := call(build(t, "large.s", source+strings.Repeat(line, 10_000)+"bi $lr\n.bss\n.align 7\nbuffer: .space 16\n", nil))
	job.SPEs = 16
	r, _ := record(t, emu.Config{Model: emu.QS20, Checks: emu.NoChecks, Engine: emu.Interpreter}, job)
	page := text(t, r.WriteHTML)
	t.Log(len(page), "bytes")
	if len(page) > 4_500_000 || strings.Count(page, "<figure>") != mostLoopsShown {
		t.Errorf("the page has %d bytes and %d timelines", len(page), strings.Count(page, "<figure>"))
	}
}
