/* The problem-state areas of an SPE, which spe_ps_area_get returns.
 * Each register is a word, under the name that the Cell's architecture gives it. */
#ifndef SPUKIT_CBEA_MAP_H
#define SPUKIT_CBEA_MAP_H

/* Reading a register can change it, so every access counts. */
typedef volatile unsigned int spukit_register_t;

#define SPUKIT_GAP(from, to) unsigned char unused_##from[(to) - (from)]

typedef struct spe_mssync_area {
	spukit_register_t MFC_MSSync;
} spe_mssync_area_t;

typedef struct spe_mfc_command_area {
	SPUKIT_GAP(0x000, 0x004);
	spukit_register_t MFC_LSA, MFC_EAH, MFC_EAL;
	spukit_register_t MFC_Size_Tag; /* size << 16 | tag */
	__extension__ union {
		spukit_register_t MFC_ClassID_CMD; /* written */
		spukit_register_t MFC_CMDStatus;   /* read: 0 if the command was queued */
	};
	SPUKIT_GAP(0x018, 0x104);
	spukit_register_t MFC_QStatus; /* free entries, and the top bit when the queue is empty */
	SPUKIT_GAP(0x108, 0x204);
	spukit_register_t Prxy_QueryType;
	SPUKIT_GAP(0x208, 0x21c);
	spukit_register_t Prxy_QueryMask;
	SPUKIT_GAP(0x220, 0x22c);
	spukit_register_t Prxy_TagStatus;
} spe_mfc_command_area_t;

typedef struct spe_spu_control_area {
	SPUKIT_GAP(0x00, 0x04);
	spukit_register_t SPU_Out_Mbox;
	SPUKIT_GAP(0x08, 0x0c);
	spukit_register_t SPU_In_Mbox;
	SPUKIT_GAP(0x10, 0x14);
	spukit_register_t SPU_Mbox_Stat; /* interrupt words << 16 | inbound room << 8 | outbound words */
	SPUKIT_GAP(0x18, 0x1c);
	spukit_register_t SPU_RunCntl;
	SPUKIT_GAP(0x20, 0x24);
	spukit_register_t SPU_Status;
	SPUKIT_GAP(0x28, 0x34);
	spukit_register_t SPU_NPC;
} spe_spu_control_area_t;

typedef struct spe_sig_notify_1_area {
	SPUKIT_GAP(0x0, 0xc);
	spukit_register_t SPU_Sig_Notify_1;
} spe_sig_notify_1_area_t;

typedef struct spe_sig_notify_2_area {
	SPUKIT_GAP(0x0, 0xc);
	spukit_register_t SPU_Sig_Notify_2;
} spe_sig_notify_2_area_t;

#undef SPUKIT_GAP

#endif
