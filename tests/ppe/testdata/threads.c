/* Threads, their synchronisation, and signals. Nothing printed depends on the order of threads. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { THREADS = 5, ROUNDS = 3000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t arrived;
static long locked, turn;
static atomic_long lock_free;
static __thread long own = 7;

static void *work(void *argument)
{
	long number = (long)argument;
	pthread_barrier_wait(&barrier);
	for (int i = 0; i < ROUNDS; i++) {
		pthread_mutex_lock(&mutex);
		locked += number;
		pthread_mutex_unlock(&mutex);
		lock_free += number;
		own += number;
	}
	free(malloc(1000));
	pthread_mutex_lock(&mutex);
	while (turn != number)
		pthread_cond_wait(&changed, &mutex);
	printf("thread %ld: %ld\n", turn++, own);
	pthread_cond_broadcast(&changed);
	pthread_mutex_unlock(&mutex);
	sem_post(&arrived);
	if (number % 2)
		pthread_exit((void *)(number * 10));
	return argument;
}

static volatile sig_atomic_t caught;
static volatile double scratch = 3;
static sigjmp_buf recover;
static char *page;

static void note(int signal)
{
	caught = signal;
	scratch = scratch * 1.5 + 1; /* changes registers that the interrupted code is using */
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
	printf("signal %d at offset %d\n", signal, (int)((char *)info->si_addr - page));
	if (info->si_addr == page)
		siglongjmp(recover, 1);
	mprotect(page, getpagesize(), PROT_READ | PROT_WRITE);
}

static void signals(void)
{
	sigset_t set;
	int taken;
	signal(SIGUSR1, note);
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	sigprocmask(SIG_BLOCK, &set, NULL);
	raise(SIGUSR1);
	printf("blocked: %d\n", caught);
	sigwait(&set, &taken);
	kill(getpid(), SIGUSR1);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	printf("waited for %d, unblocked: %d\n", taken, caught);

	signal(SIGALRM, note);
	setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100}, NULL);
	double a = 1, b = 2;
	while (caught != SIGALRM) {
		double sum = a + b;
		b = sum - b, a = sum - b;
	}
	printf("alarm, with %g intact\n", a * b);

	page = mmap(NULL, getpagesize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
	if (!sigsetjmp(recover, 1))
		printf("%d\n", *(volatile char *)page);
	*(volatile char *)&page[5] = 9;
	printf("stored %d\n", page[5]);
}

static void *outlive_main(void *main_thread)
{
	pthread_join(*(pthread_t *)main_thread, NULL);
	puts("the last thread");
	return NULL;
}

int main(void)
{
	static pthread_t threads[THREADS], self;
	void *result;
	signals();
	pthread_barrier_init(&barrier, NULL, THREADS);
	sem_init(&arrived, 0, 0);
	for (long i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, work, (void *)i);
	for (int i = 0; i < THREADS; i++)
		sem_wait(&arrived);
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &result);
		printf("joined %ld\n", (long)result);
	}
	printf("%ld %ld %ld\n", locked, (long)lock_free, own);

	struct timespec before, after;
	clock_gettime(CLOCK_REALTIME, &before);
	usleep(2000);
	sched_yield();
	clock_gettime(CLOCK_REALTIME, &after);
	printf("slept: %d\n", (after.tv_sec - before.tv_sec) * 1e9 + after.tv_nsec - before.tv_nsec >= 2e6);
	printf("timed out: %d\n", sem_timedwait(&arrived, &after) == -1 && errno == ETIMEDOUT);

	self = pthread_self();
	pthread_create(&threads[0], NULL, outlive_main, &self);
	pthread_exit(NULL);
}
