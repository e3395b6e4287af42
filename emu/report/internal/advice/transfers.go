package advice

// Transfers sums up the DMA of a run.
type Transfers struct {
	Count, Bytes uint64
	SkewedBytes  uint64 // of transfers whose two addresses lie differently in their 128-byte lines
	BusyCycles   uint64 // in which an SPE had any in flight
}

const lineBytes = 128

// Add counts one transfer, or one element of a list.
func (t *Transfers) Add(ea uint64, lsa, size uint32) {
	t.Count++
	t.Bytes += uint64(size)
	if size >= lineBytes && (uint32(ea)-lsa)%lineBytes != 0 {
		t.SkewedBytes += uint64(size)
	}
}
