/* A host in the style of the SDK's samples, with their headers and what their compiler allowed. */
#include <altivec.h>
#include <cbe_mfc.h>
#include <fcntl.h>
#include <free_align.h>
#include <libmisc.h>
#include <libspe2.h>
#include <malloc_align.h>
#include <math.h>
#include <ppu_intrinsics.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))

extern spe_program_handle_t probe;
extern unsigned probe_echo, probe_signals;

spe_context_ptr_t spe;
volatile int caught;

inline int misaligned(void *p, int bytes) { return !p || (unsigned long)p % bytes; }
void note(int signal) { caught = signal; }
void *run(void *entry) { return (void *)(long)spe_context_run(spe, entry, 0, NULL, NULL, NULL); }

void *await_event(void *handler)
{
	spe_event_unit_t unit;
	return (void *)(long)spe_event_wait(handler, &unit, 1, -1);
}

void *await_word(void *unused)
{
	unsigned word;
	return (void *)(long)spe_out_intr_mbox_read(spe, &word, 1, SPE_MBOX_ALL_BLOCKING);
}

void allocate(void)
{
	char *block = malloc_align(100, 12), *twin = _malloc_align(1, 7);
	CHECK(!misaligned(block, 4096) && !misaligned(twin, 128));
	memset(block, 7, 100);
	block = realloc_align(block, 5000, 9);
	CHECK(!misaligned(block, 512) && block[0] == 7 && block[99] == 7);
	memset(block, 7, 5000);
	free_align(block);
	block = calloc_align(50, 100, 9);
	CHECK(!misaligned(block, 512) && !memchr(block, 7, 5000));
	CHECK(!calloc_align((size_t)-1 / 2 + 2, 2, 4));
	_free_align(twin);
}

/* A transfer may read a little past a large block, wherever realloc has left it. */
void overrun(void)
{
	unsigned size, tags;
	char *block = NULL;
	spe = spe_context_create(0, NULL);
	for (size = 1 << 20; size < 1 << 23; size *= 2) {
		block = realloc(block, size);
		CHECK(spe_mfcio_get(spe, 0, (void *)((unsigned long)(block + size - 1) & -128), 16384, 0, 0, 0) == 0);
		spe_mfcio_tag_status_read(spe, 0, SPE_TAG_ALL, &tags);
		mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	}
}

void use_registers(void)
{
	pthread_t thread;
	spe_spu_control_area_t *control;
	spe = spe_context_create(SPE_MAP_PS, NULL);
	spe_program_load(spe, &probe);
	control = spe_ps_area_get(spe, SPE_CONTROL_AREA);
	_spe_in_mbox_write(control, 41);
	_spe_in_mbox_write(control, 0);
	CHECK(_spe_in_mbox_status(control) == 2 && _spe_out_mbox_status(control) == 0);
	pthread_create(&thread, NULL, run, &probe_echo);
	CHECK(_spe_out_mbox_read(control) == 41);
	pthread_join(thread, NULL);
	CHECK(_spe_out_intr_mbox_status(control) == 1);
	await_word(NULL);
	_spe_sig_notify_1_write(spe_ps_area_get(spe, SPE_SIG_NOTIFY_1_AREA), 5);
	_spe_sig_notify_2_write(spe_ps_area_get(spe, SPE_SIG_NOTIFY_2_AREA), 6);
	run(&probe_signals);
	CHECK(_spe_out_mbox_read(control) == 5);
}

/* In ticks of the timebase, of which 798 are 10 microseconds. */
int status_time(unsigned flags)
{
	unsigned long long start;
	spe = spe_context_create(flags, NULL);
	start = __mftb();
	spe_out_mbox_status(spe);
	return __mftb() - start;
}

/* A handler leaves the wait going on, and a cancellation ends it. */
void cancel(void *(*wait)(void *), void *argument)
{
	pthread_t thread;
	void *result;
	pthread_create(&thread, NULL, wait, argument);
	usleep(1000);
	caught = 0;
	pthread_kill(thread, SIGUSR1);
	usleep(1000);
	CHECK(caught == SIGUSR1);
	pthread_cancel(thread);
	pthread_join(thread, &result);
	CHECK(result == PTHREAD_CANCELED);
}

void use_system(void)
{
	struct itimerval timer = {{0, 0}, {0, 200}};
	struct rlimit limit = {1 << 26, 1 << 26};
	struct statvfs disk;
	char bytes[16] = {1}, zeros[16] = {0};
	int huge = open("/huge/buffer.bin", O_CREAT | O_RDWR, 0755), null = open("/dev/null", O_RDWR);
	char *pages = mmap(NULL, 1 << 24, PROT_READ | PROT_WRITE, MAP_SHARED, huge, 0);
	CHECK(pages != MAP_FAILED && ++pages[(1 << 24) - 1] == 1 && unlink("/huge/buffer.bin") == 0);
	CHECK(fstatvfs(huge, &disk) == 0 && disk.f_bsize == 4096 && disk.f_namemax == 255 && disk.f_bavail > 0);
	CHECK(posix_fallocate(huge, 0, 10000) == 0 && lseek(huge, 0, SEEK_END) == 10000);
	CHECK(read(open("/dev/zero", O_RDONLY), bytes, 16) == 16 && !memcmp(bytes, zeros, 16));
	CHECK(read(open("/dev/urandom", O_RDONLY), bytes, 16) == 16 && memcmp(bytes, zeros, 16));
	CHECK(write(null, bytes, 16) == 16 && pread(null, bytes, 16, 0) == 0);
	CHECK(setrlimit(RLIMIT_STACK, &limit) == 0 && getpgrp() == getpid());
	signal(SIGVTALRM, note);
	caught = 0;
	CHECK(setitimer(ITIMER_VIRTUAL, &timer, NULL) == 0 && alarm(0) == 0);
	while (!caught)
		continue;
	CHECK(caught == SIGVTALRM);
}

int main(void)
{
	vector int sums = vec_add((vector int){1, 2, 3, 4}, vec_splat_s32(1));
	CHECK(((int *)&sums)[3] == 5 && cos(caught) == 1);
	allocate();
	overrun();
	use_registers();
	CHECK(status_time(SPE_MAP_PS) < 80 && status_time(0) >= 798);
	signal(SIGUSR1, note);
	cancel(await_word, NULL);
	cancel(await_event, spe_event_handler_create());
	use_system();
	fprintf(fopen("/dev/stdout", "w"), "done, with pointers of %d bits\n", 8 * (int)sizeof(void *));
	return 0;
}
