package plan

import "slices"

// Orders returns ways to write a block that is not a loop, those that change least first. Each
// takes a number of words that leaves what follows at its parity.
//
// If hint is not nil, each is also offered with that hint, for a branch that is beyond words after the block's last.
func Orders(b *Block, steps Steps, hint *Line, beyond int) (orders [][]Line) {
	start, end := parityOf(b.Odd), parityOf(b.OddEnd)
	y, l := analyse(b), layouter{b.Chip, steps.Pair}
	offer := func(lines []Line) {
		if (int(start)+len(lines))%2 != int(end) {
			at := len(lines)
			if y.last >= 0 {
				at--
			}
			lines = slices.Concat(lines[:at], []Line{Padding((int(start)+at)%2 == 1)}, lines[at:])
		}
		orders = append(orders, lines)
		if steps.Hint && MayStarve(lines) {
			orders = append(orders, feedAnywhere(lines, start))
		}
	}
	offer(Unchanged(b.Ops))
	if len(y.ops) > 0 {
		for _, rows := range y.listings(steps) {
			offer(l.lay(rows, start, end))
		}
	}
	for _, lines := range orders {
		if hint != nil && len(lines)+beyond+2 > hintLead {
			orders = append(orders, withHint(lines, *hint, start, beyond))
		}
	}
	return orders
}
