package emu

import (
	"github.com/spukit/spukit/emu/internal/mfc"
)

// overlayMeter counts the loads of overlays. It knows one by where it comes
// from and goes to, so it needs no help from the overlay manager.
type overlayMeter struct {
	imageAddr     uint64
	loads, cycles uint64
	since         uint64 // the part of the latest load before this has been counted
}

func (s *SPE) meterOverlays(phase mfc.Phase, c *mfc.Command) {
	meter, image := &s.overlays, s.program.Image
	if meter.imageAddr == 0 || phase != mfc.Queued && phase != mfc.Completed || !c.Op.IsGet() || c.EA-meter.imageAddr >= uint64(len(image.Data)) {
		return
	}
	for _, overlay := range image.Overlays {
		into := c.LSA - overlay.Addr
		if into >= overlay.Size || c.EA != meter.imageAddr+uint64(image.Sections[overlay.Section].Offset+into) {
			continue
		}
		switch now := s.machine.Now(); {
		case phase == mfc.Completed:
			meter.cycles, meter.since = meter.cycles+now-meter.since, now
		case into == 0:
			meter.loads, meter.since = meter.loads+1, now
		}
		return
	}
}
