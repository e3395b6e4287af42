/* Pipes, poll, select, the alternate signal stack, semaphores and barriers. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/select.h>
#include <sys/time.h>
#include <unistd.h>

#define SHOW(call) do { errno = 0; long r = (call); printf("%s = %ld %d\n", #call, r, r < 0 ? errno : 0); } while (0)

static int ends[2];
static unsigned char data[200000];
static sem_t ready;
static pthread_barrier_t barrier;
static char spare[65536];
static sigjmp_buf escape;
static volatile int signals, on_spare, stack_flags;

static void note(int signal)
{
	stack_t now;
	sigaltstack(NULL, &now);
	signals++, on_spare = (char *)&now > spare && (char *)&now < spare + sizeof spare, stack_flags = now.ss_flags;
	if (signal == SIGSEGV)
		siglongjmp(escape, 1);
}

static void *produce(void *unused)
{
	sem_wait(&ready);
	pthread_barrier_wait(&barrier);
	usleep(1000);
	for (unsigned i = 0; i < sizeof data; i++)
		data[i] = i * 7 >> 3;
	long written = write(ends[1], data, sizeof data); /* more than a pipe holds */
	close(ends[1]);
	return (void *)written;
}

static int events(int fd, int milliseconds)
{
	struct pollfd asked[] = {{-1, POLLIN, -1}, {fd, POLLIN | POLLOUT, -1}};
	return poll(asked, 2, milliseconds) * 1000 + asked[0].revents + asked[1].revents;
}

static int selected(int in, int out)
{
	fd_set reading, writing;
	struct timeval limit = {0, 1000};
	FD_ZERO(&reading);
	FD_ZERO(&writing);
	FD_SET(in, &reading), FD_SET(out, &writing);
	int count = select(100, &reading, &writing, NULL, &limit);
	return count < 0 ? count : count * 100 + !!FD_ISSET(in, &reading) * 10 + !!FD_ISSET(out, &writing);
}

static int descend(volatile char *above)
{
	volatile char frame[4000] = {*above};
	return *above ? 0 : descend(frame) + frame[1];
}

int main(void)
{
	unsigned char piece[5000];
	SHOW(pipe(ends));
	SHOW(events(ends[0], 1));
	SHOW(events(ends[1], -1));
	SHOW(events(99, 0));
	SHOW(selected(ends[0], ends[1]));
	SHOW(write(ends[1], "abc", 3));
	SHOW(selected(ends[0], ends[1]));
	SHOW(selected(60, ends[1]));
	SHOW(read(ends[0], piece, sizeof piece));
	SHOW(read(ends[1], piece, 1));
	SHOW(lseek(ends[0], 0, SEEK_SET));
	SHOW(fcntl(ends[0], F_SETFL, O_NONBLOCK));
	SHOW(read(ends[0], piece, 1));
	SHOW(fcntl(ends[0], F_SETFL, 0));

	struct sigaction action = {.sa_handler = note};
	sigaction(SIGALRM, &action, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
	SHOW(read(ends[0], piece, 1));
	SHOW(poll(NULL, 0, -1));
	setitimer(ITIMER_REAL, &(struct itimerval){{0}}, NULL);

	pthread_t producer;
	void *written;
	unsigned sum = 0, total = 0;
	sem_init(&ready, 0, 0);
	pthread_barrier_init(&barrier, NULL, 2);
	pthread_create(&producer, NULL, produce, NULL);
	sem_post(&ready);
	pthread_barrier_wait(&barrier);
	SHOW(events(ends[0], -1));
	for (long n; (n = read(ends[0], piece, sizeof piece)) > 0; total += n)
		for (long i = 0; i < n; i++)
			sum = sum * 31 + piece[i];
	pthread_join(producer, &written);
	printf("%ld written, %u read, sum %u\n", (long)written, total, sum);
	SHOW(events(ends[0], -1));

	SHOW(pipe2(ends, O_NONBLOCK));
	SHOW(write(ends[1], data, sizeof data));
	SHOW(write(ends[1], data, 1));
	SHOW(events(ends[1], 0));
	SHOW(read(ends[0], data, sizeof data));
	close(ends[0]);
	SHOW(events(ends[1], 0));
	signals = 0;
	sigaction(SIGPIPE, &action, NULL);
	SHOW(write(ends[1], data, 1));
	printf("%d %d %d\n", signals, on_spare, stack_flags);

	SHOW(sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = 100}, NULL));
	SHOW(sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL));
	action.sa_flags = SA_ONSTACK;
	sigaction(SIGSEGV, &action, NULL);
	if (!sigsetjmp(escape, 1))
		descend("");
	printf("%d %d %d\n", signals, on_spare, stack_flags);
	SHOW(write(ends[1], data, 1));
	printf("%d %d %d\n", signals, on_spare, stack_flags);
	return 0;
}
