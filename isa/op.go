package isa

// An Op is one operation of the instruction set: a row of the table.
type Op uint8

// The operations, named and grouped as in the SPU ISA manual.
const (
	Invalid Op = iota // a word that no row matches

	// Loads and stores.

	LQD
	LQX
	LQA
	LQR
	STQD
	STQX
	STQA
	STQR
	CBD
	CBX
	CHD
	CHX
	CWD
	CWX
	CDD
	CDX

	// Constants.

	ILH
	ILHU
	IL
	ILA
	IOHL
	FSMBI

	// Integer and logical.

	AH
	AHI
	A
	AI
	SFH
	SFHI
	SF
	SFI
	ADDX
	CG
	CGX
	SFX
	BG
	BGX
	MPY
	MPYU
	MPYI
	MPYUI
	MPYA
	MPYH
	MPYS
	MPYHH
	MPYHHA
	MPYHHU
	MPYHHAU
	CLZ
	CNTB
	FSMB
	FSMH
	FSM
	GBB
	GBH
	GB
	AVGB
	ABSDB
	SUMB
	XSBH
	XSHW
	XSWD
	AND
	ANDC
	ANDBI
	ANDHI
	ANDI
	OR
	ORC
	ORBI
	ORHI
	ORI
	ORX
	XOR
	XORBI
	XORHI
	XORI
	NAND
	NOR
	EQV
	SELB
	SHUFB

	// Shifts and rotates.

	SHLH
	SHLHI
	SHL
	SHLI
	SHLQBI
	SHLQBII
	SHLQBY
	SHLQBYI
	SHLQBYBI
	ROTH
	ROTHI
	ROT
	ROTI
	ROTQBY
	ROTQBYI
	ROTQBYBI
	ROTQBI
	ROTQBII
	ROTHM
	ROTHMI
	ROTM
	ROTMI
	ROTQMBY
	ROTQMBYI
	ROTQMBYBI
	ROTQMBI
	ROTQMBII
	ROTMAH
	ROTMAHI
	ROTMA
	ROTMAI

	// Compares and halts.

	HEQ
	HEQI
	HGT
	HGTI
	HLGT
	HLGTI
	CEQB
	CEQBI
	CEQH
	CEQHI
	CEQ
	CEQI
	CGTB
	CGTBI
	CGTH
	CGTHI
	CGT
	CGTI
	CLGTB
	CLGTBI
	CLGTH
	CLGTHI
	CLGT
	CLGTI

	// Branches.

	BR
	BRA
	BRSL
	BRASL
	BI
	IRET
	BISLED
	BISL
	BRNZ
	BRZ
	BRHNZ
	BRHZ
	BIZ
	BINZ
	BIHZ
	BIHNZ

	// Branch hints.

	HBR
	HBRA
	HBRR

	// Floating point.

	FA
	DFA
	FS
	DFS
	FM
	DFM
	FMA
	DFMA
	FNMS
	DFNMS
	FMS
	DFMS
	DFNMA
	FREST
	FRSQEST
	FI
	CSFLT
	CFLTS
	CUFLT
	CFLTU
	FRDS
	FESD
	DFCEQ
	DFCMEQ
	DFCGT
	DFCMGT
	DFTSV
	FCEQ
	FCMEQ
	FCGT
	FCMGT
	FSCRWR
	FSCRRD

	// Control.

	STOP
	STOPD
	LNOP
	NOP
	SYNC
	DSYNC
	MFSPR
	MTSPR

	// Channels.

	RDCH
	RCHCNT
	WRCH

	// NumOps is one more than the last Op.
	NumOps
)

// Info returns the row of op, or that of Invalid if there is none. The caller must not change it.
func (op Op) Info() *Info {
	if op >= NumOps {
		op = Invalid
	}
	return &table[op]
}

func (op Op) String() string { return op.Info().Name }
