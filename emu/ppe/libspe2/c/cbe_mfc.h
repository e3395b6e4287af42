/* An SPE's mailboxes and signal registers, reached without a system call through the
 * areas that spe_ps_area_get returns. The context needs SPE_MAP_PS. */
#ifndef SPUKIT_CBE_MFC_H
#define SPUKIT_CBE_MFC_H

#ifdef __SPU__
#include <spu_mfcio.h>
#else
#include "cbea_map.h"

/* The commands for MFC_ClassID_CMD. */
#define MFC_PUT_CMD 0x20
#define MFC_PUTB_CMD 0x21
#define MFC_PUTF_CMD 0x22
#define MFC_GET_CMD 0x40
#define MFC_GETB_CMD 0x41
#define MFC_GETF_CMD 0x42

/* The words waiting in an outbound mailbox, and the free places of the inbound one. */
static __inline__ unsigned int _spe_out_mbox_status(spe_spu_control_area_t *area) { return area->SPU_Mbox_Stat & 0xff; }
static __inline__ unsigned int _spe_in_mbox_status(spe_spu_control_area_t *area) { return area->SPU_Mbox_Stat >> 8 & 0xff; }
static __inline__ unsigned int _spe_out_intr_mbox_status(spe_spu_control_area_t *area) { return area->SPU_Mbox_Stat >> 16 & 0xff; }

/* These two poll until the word can move. */
static __inline__ unsigned int _spe_out_mbox_read(spe_spu_control_area_t *area)
{
	while (!_spe_out_mbox_status(area))
		continue;
	__asm__ __volatile__("eieio" ::: "memory");
	return area->SPU_Out_Mbox;
}

static __inline__ void _spe_in_mbox_write(spe_spu_control_area_t *area, unsigned int word)
{
	while (!_spe_in_mbox_status(area))
		continue;
	__asm__ __volatile__("eieio" ::: "memory");
	area->SPU_In_Mbox = word;
}

static __inline__ void _spe_sig_notify_1_write(spe_sig_notify_1_area_t *area, unsigned int word) { area->SPU_Sig_Notify_1 = word; }
static __inline__ void _spe_sig_notify_2_write(spe_sig_notify_2_area_t *area, unsigned int word) { area->SPU_Sig_Notify_2 = word; }

#endif
#endif
