/* The types and constants of libspe2.h. */
#ifndef SPUKIT_LIBSPE2_TYPES_H
#define SPUKIT_LIBSPE2_TYPES_H

#include <limits.h>

#include "cbea_map.h"

typedef struct spe_program_handle {
	unsigned int handle_size; /* sizeof(spe_program_handle_t) */
	void *elf_image;          /* the whole file */
	void *toe_shadow;         /* what loading copies over the section .toe */
} spe_program_handle_t;

/* A context's address is the speid that its program gets. */
typedef struct spe_context {
	spe_program_handle_t handle; /* of the program last loaded */
} *spe_context_ptr_t;

typedef struct spe_gang_context *spe_gang_context_ptr_t;

/* Flags of spe_context_create. */
#define SPE_CFG_SIGNOTIFY1_OR 0x10
#define SPE_CFG_SIGNOTIFY2_OR 0x20
#define SPE_MAP_PS            0x40
#define SPE_ISOLATE           0x80  /* fails with ENODEV */
#define SPE_ISOLATE_EMULATE   0x100 /* fails with EINVAL */
#define SPE_EVENTS_ENABLE     0x1000
#define SPE_AFFINITY_MEMORY   0x2000
#define SPE_NOSCHED           0x4000

/* The first entry, and the flags, of spe_context_run. */
#define SPE_DEFAULT_ENTRY UINT_MAX
#define SPE_RUN_USER_REGS 1 /* argp points to 48 bytes for $3 to $5 */
#define SPE_NO_CALLBACKS  2 /* return at stops 0x2100 to 0x21ff too */

typedef struct spe_stop_info {
	unsigned int stop_reason;
	union {
		int spe_exit_code;         /* for SPE_EXIT */
		int spe_signal_code;       /* for SPE_STOP_AND_SIGNAL */
		int spe_runtime_error;     /* for SPE_RUNTIME_ERROR: an SPE_SPU_ bit */
		int spe_runtime_exception; /* for SPE_RUNTIME_EXCEPTION: a DMA fault */
		int spe_runtime_fatal;     /* for SPE_RUNTIME_FATAL */
		int spe_callback_error;    /* for SPE_CALLBACK_ERROR: the handler's result, or -1 if there is none */
		int spe_isolation_error;   /* for SPE_ISOLATION_ERROR */
		void *__reserved_ptr;
		unsigned long long __reserved_u64;
	} result;
	int spu_status; /* the stop code << 16, and the SPE_SPU_ bits */
} spe_stop_info_t;

#define SPE_EXIT              1
#define SPE_STOP_AND_SIGNAL   2
#define SPE_RUNTIME_ERROR     3
#define SPE_RUNTIME_EXCEPTION 4
#define SPE_RUNTIME_FATAL     5
#define SPE_CALLBACK_ERROR    6
#define SPE_ISOLATION_ERROR   7

#define SPE_SPU_STOPPED_BY_STOP    0x02
#define SPE_SPU_HALT               0x04
#define SPE_SPU_WAITING_ON_CHANNEL 0x08
#define SPE_SPU_SINGLE_STEP        0x10
#define SPE_SPU_INVALID_INSTR      0x20
#define SPE_SPU_INVALID_CHANNEL    0x40

/* DMA faults. Without SPE_EVENTS_ENABLE they are SIGBUS instead. */
#define SPE_DMA_ALIGNMENT    0x8
#define SPE_DMA_SEGMENTATION 0x20
#define SPE_DMA_STORAGE      0x40
#define SPE_INVALID_DMA      0x800

#define SIGSPE SIGURG

/* How long a call on a mailbox, or on tags, waits. */
#define SPE_MBOX_ALL_BLOCKING    1
#define SPE_MBOX_ANY_BLOCKING    2
#define SPE_MBOX_ANY_NONBLOCKING 3
#define SPE_TAG_ALL              1
#define SPE_TAG_ANY              2
#define SPE_TAG_IMMEDIATE        3

#define SPE_SIG_NOTIFY_REG_1 1
#define SPE_SIG_NOTIFY_REG_2 2

/* Their layouts are in cbea_map.h. */
enum ps_area {
	SPE_MSSYNC_AREA,
	SPE_MFC_COMMAND_AREA,
	SPE_CONTROL_AREA,
	SPE_SIG_NOTIFY_1_AREA,
	SPE_SIG_NOTIFY_2_AREA
};

typedef void *spe_event_handler_ptr_t;
typedef int spe_event_handler_t;

/* The program's own, and returned with the event. */
typedef union spe_event_data {
	void *ptr;
	unsigned int u32;
	unsigned long long u64;
} spe_event_data_t;

typedef struct spe_event_unit {
	unsigned int events;
	spe_context_ptr_t spe;
	spe_event_data_t data;
} spe_event_unit_t;

#define SPE_EVENT_OUT_INTR_MBOX 1 /* it has a word */
#define SPE_EVENT_IN_MBOX       2 /* it has room */
#define SPE_EVENT_TAG_GROUP     4 /* a tag's proxy commands are done, until its status is read */
#define SPE_EVENT_SPE_STOPPED   8 /* until spe_stop_info_read */
#define SPE_EVENT_ALL_EVENTS    15

/* Modes of spe_callback_handler_register. */
#define SPE_CALLBACK_NEW    1
#define SPE_CALLBACK_UPDATE 2

/* Questions for spe_cpu_info_get, and the answers to the last. */
#define SPE_COUNT_PHYSICAL_CPU_NODES 1
#define SPE_COUNT_PHYSICAL_SPES      2
#define SPE_COUNT_USABLE_SPES        3
#define SPE_CPU_TYPE                 4
#define SPE_CPU_IS_CELLBE            1
#define SPE_CPU_IS_CELLEDP           2

#endif
