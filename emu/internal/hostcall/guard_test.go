package hostcall

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spukit/spukit/emu/internal/guestfs"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

func TestNoPathLeavesTheFolder(t *testing.T) {
	g := newGuestWithFiles(t)
	outer := filepath.Dir(g.dir)
	secret := filepath.Join(outer, "secret")
	testenv.Check(t, os.WriteFile(secret, []byte("secret"), 0o644))
	before, err := os.Stat(secret)
	testenv.Check(t, err)
	paths := []string{"../secret", "/../secret", "sub/../../secret", "../new", secret}
	testenv.Check(t, os.Mkdir(filepath.Join(g.dir, "sub"), 0o755))
	if os.Symlink("..", filepath.Join(g.dir, "up")) == nil {
		testenv.Check(t, os.Symlink(outer, filepath.Join(g.dir, "absolute")))
		testenv.Check(t, os.Symlink("../new", filepath.Join(g.dir, "dangling")))
		paths = append(paths, "up/secret", "up/new", "absolute/secret")
		g.fails(0, guestfs.EACCES, "fopen", "dangling", "w")
		g.fails(0, guestfs.EACCES, "opendir", "up")
	}
	for _, path := range paths {
		folder, _ := filepath.Split(path)
		for _, call := range [][]any{
			{"fopen", path, "r"}, {"fopen", path, "w"}, {"freopen", path, "a", g.do("tmpfile").value},
			{"remove", path}, {"rename", path, "got"}, {"rename", "data", path},
			{"open", path, 0, 0}, {"creat", path, 0o644}, {"stat", path, bufferAt}, {"lstat", path, bufferAt},
			{"access", path, 0}, {"unlink", path}, {"mkdir", path, 0o755}, {"rmdir", path}, {"chmod", path, 0},
			{"chown", path, -1, -1}, {"link", path, "got"}, {"link", "data", path}, {"symlink", "data", path},
			{"readlink", path, bufferAt, 99}, {"truncate", path, 0}, {"utime", path, 0}, {"mkstemp", path + "XXXXXX"},
			{"chdir", folder}, {"opendir", folder},
		} {
			// The host's absolute path names something inside the folder, which does not exist.
			if got := g.do(call[0].(string), call[1:]...); got.errno != guestfs.EACCES && (path != secret || got.errno == 0) {
				t.Errorf("%v: got %v", call, got)
			}
		}
	}
	g.fails(-1, guestfs.EPERM, "symlink", "../secret", "out")
	g.fails(-1, guestfs.EPERM, "symlink", secret, "out")

	after, err := os.Stat(secret)
	testenv.Check(t, err)
	testenv.Expect(t, "the file outside", fmt.Sprint(after.Size(), after.Mode(), after.ModTime()), fmt.Sprint(before.Size(), before.Mode(), before.ModTime()))
	entries, err := os.ReadDir(outer)
	testenv.Check(t, err)
	testenv.Expect(t, "entries outside", len(entries), 2)
}

func TestProcessesAndDevicesAreRefused(t *testing.T) {
	g := newGuestWithFiles(t)
	g.gives(0, "system", 0)
	g.fails(-1, guestfs.EPERM, "system", "")
	g.fails(-1, guestfs.EPERM, "kill", guestfs.ProcessID, 0)
	g.fails(-1, guestfs.EPERM, "mknod", "pipe", 0o10644, 0)
	g.fails(-1, guestfs.ECHILD, "wait", 0)
	g.fails(-1, guestfs.ENOSYS, "shm_open", "", 0, 0)
}

func TestUnknownCalls(t *testing.T) {
	g := newGuest(t, "")
	for class, names := range callNames {
		for _, number := range []int{0, len(names), 255} {
			if err := g.try(class, number); !strings.Contains(fmt.Sprint(err), "does not exist") {
				t.Errorf("call %d of class %#x: %v", number, class, err)
			}
		}
	}
}

// Every call exists, survives any arguments, and reports each byte of local
// store that it changes, without which the emulator would run stale code.
func TestAnyArguments(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	values := []any{0, 1, 2, 3, 4, 5, 16, -1, 0x42, 4096, bufferAt, isa.LocalStoreSize - 1, 1<<31 - 1, -1 << 31,
		uint64(4), uint64(64), uint64(memoryBase), ^uint64(0), "data", "", ".", "r+", "w", "%d%s%n", "aXXXXXX"}
	for range 6 {
		g := newGuest(t, "1 two\nthree\n") // with no folder, so that no huge file is made
		g.do("tmpfile")
		var known [isa.LocalStoreSize]byte
		g.spe.Wrote = func(addr, size uint32) { copy(known[addr:], g.spe.LocalStore[addr:addr+size]) }
		for _, class := range []uint32{0x2100, 0x2101, 0x2105} {
			for range 5 * len(callNames[class]) {
				number := 1 + r.IntN(len(callNames[class])-1)
				for i := range uint32(6) {
					g.lay(argsAt+16*i, values[r.IntN(len(values))])
				}
				g.setWords(stopAt+4, uint32(number)<<24|argsAt)
				known = *g.spe.LocalStore
				_, err := g.host.Serve(g.spe, class, stopAt)
				if name := callNames[class][number]; err != nil && name != "free" && name != "realloc" {
					t.Fatalf("%s: %v", name, err)
				} else if known != *g.spe.LocalStore {
					t.Fatalf("%s changed local store and did not say so", name)
				}
			}
		}
	}
}
