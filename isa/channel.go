package isa

import "strings"

var channelNames = [...]string{
	0: "SPU_RdEventStat", 1: "SPU_WrEventMask", 2: "SPU_WrEventAck",
	3: "SPU_RdSigNotify1", 4: "SPU_RdSigNotify2",
	7: "SPU_WrDec", 8: "SPU_RdDec", 9: "MFC_WrMSSyncReq",
	11: "SPU_RdEventMask", 12: "MFC_RdTagMask", 13: "SPU_RdMachStat",
	14: "SPU_WrSRR0", 15: "SPU_RdSRR0",
	16: "MFC_LSA", 17: "MFC_EAH", 18: "MFC_EAL", 19: "MFC_Size", 20: "MFC_TagID", 21: "MFC_Cmd",
	22: "MFC_WrTagMask", 23: "MFC_WrTagUpdate", 24: "MFC_RdTagStat",
	25: "MFC_RdListStallStat", 26: "MFC_WrListStallAck", 27: "MFC_RdAtomicStat",
	28: "SPU_WrOutMbox", 29: "SPU_RdInMbox", 30: "SPU_WrOutIntrMbox",
}

// ChannelName returns the name of a channel, such as MFC_Cmd, or "" if it has none.
func ChannelName(number uint8) string {
	if int(number) >= len(channelNames) {
		return ""
	}
	return channelNames[number]
}

// LookupChannel returns the number of the channel with a name, in any case.
func LookupChannel(name string) (number uint8, ok bool) {
	for i, known := range channelNames {
		if known != "" && strings.EqualFold(known, name) {
			return uint8(i), true
		}
	}
	return 0, false
}
