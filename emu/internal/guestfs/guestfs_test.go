package guestfs

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// confined returns a process confined to the folder "in" of the returned one, which also holds "secret".
func confined(t *testing.T) (*FS, string) {
	t.Helper()
	outer := t.TempDir()
	must(t, os.Mkdir(filepath.Join(outer, "in"), 0o755))
	must(t, os.WriteFile(filepath.Join(outer, "secret"), []byte("secret"), 0o644))
	must(t, os.WriteFile(filepath.Join(outer, "in", "data"), []byte("0123456789"), 0o644))
	root, err := os.OpenRoot(filepath.Join(outer, "in"))
	must(t, err)
	f := New(Config{Root: root})
	t.Cleanup(func() { f.CloseAll(); must(t, root.Close()) })
	return f, outer
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func second[T any](_ T, errno Errno) Errno { return errno }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func read(f *FS, fd, n int) string {
	p := make([]byte, n)
	n, _ = f.Read(fd, p)
	return string(p[:n])
}

func TestNothingOutsideTheFolderIsReached(t *testing.T) {
	f, outer := confined(t)
	if os.Symlink(outer, filepath.Join(outer, "in", "up")) != nil {
		t.Skip("this host makes no symbolic links")
	}
	must(t, os.Symlink("../secret", filepath.Join(outer, "in", "link")))
	for _, name := range []string{"../secret", "/../secret", "up/secret", "../new", "up/new", filepath.Join(outer, "secret")} {
		for call, errno := range map[string]Errno{
			"open": second(f.Open(name, ReadOnly, 0)), "creat": second(f.Open(name, WriteOnly|Create|Truncate, 0o644)),
			"stat": second(f.Stat(name)), "lstat": second(f.Lstat(name)), "unlink": f.Unlink(name),
			"mkdir": f.Mkdir(name, 0o755), "rename to": f.Rename("data", name), "rename from": f.Rename(name, "got"),
			"link": f.Link(name, "got"), "symlink": f.Symlink(name[len(name)-3:], name), "chmod": f.Chmod(name, 0),
			"truncate": f.Truncate(name, 0), "utime": f.SetTimes(name, Times{}),
		} {
			if errno != EACCES && errno != ENOENT {
				t.Errorf("%s %s: %v", call, name, errno)
			}
		}
	}
	expect(t, "open through a link", second(f.Open("link", ReadWrite|Create, 0)), EACCES)
	expect(t, "chdir ..", f.Chdir(".."), EACCES)
	expect(t, "chdir through a link", f.Chdir("up"), EACCES)
	expect(t, "link that leads out", f.Symlink("a/../../secret", "out"), EPERM)
	expect(t, "absolute link", f.Symlink("/etc", "out"), EPERM)
	secret, err := os.ReadFile(filepath.Join(outer, "secret"))
	must(t, err)
	entries, err := os.ReadDir(outer)
	must(t, err)
	expect(t, "the file outside", string(secret), "secret")
	expect(t, "entries outside", len(entries), 2)
}

func TestWithoutAFolder(t *testing.T) {
	var out bytes.Buffer
	f := New(Config{Stdin: iotest.OneByteReader(strings.NewReader("abcdef")), Stdout: &out})
	expect(t, "open", second(f.Open("x", ReadOnly, 0)), EACCES)
	expect(t, "stat", second(f.Stat("y")), EACCES)
	expect(t, "refused", f.Refused(), "x")
	expect(t, "a slow pipe fills the buffer", read(f, 0, 4), "abcd")
	expect(t, "the rest", read(f, 0, 4), "ef")
	expect(t, "seek", second(f.SetOffset(0, 0, io.SeekStart)), ESPIPE)
	expect(t, "write to input", second(f.Write(0, []byte("x"))), EBADF)
	fd, _ := f.Dup(1, 0)
	f.Close(1)
	f.Write(fd, []byte("still open"))
	expect(t, "output", out.String(), "still open")

	fd, _ = f.OpenTemp()
	expect(t, "lowest descriptor", fd, 1)
	f.WriteAt(fd, []byte("x"), 2)
	expect(t, "hole", read(f, fd, 9), "\x00\x00x")
	expect(t, "huge temporary file", f.Ftruncate(fd, 1<<40), ENOSPC)
	expect(t, "write far out", second(f.WriteAt(fd, []byte("x"), 1<<63-1)), ENOSPC)
}

func TestOffsetsAreSharedByDuplicates(t *testing.T) {
	f, _ := confined(t)
	fd, _ := f.Open("/data", ReadWrite|Append, 0)
	duplicate, _ := f.Dup2(fd, 9)
	expect(t, "first", read(f, fd, 3), "012")
	expect(t, "second", read(f, duplicate, 3), "345")
	f.Write(fd, []byte("ab"))
	f.SetOffset(fd, -3, io.SeekEnd)
	expect(t, "appended", read(f, duplicate, 9), "9ab")
	expect(t, "before the start", second(f.SetOffset(fd, -13, io.SeekCurrent)), EINVAL)
	for range MaxFiles {
		f.Dup(fd, 0)
	}
	expect(t, "full table", second(f.Open("data", ReadOnly, 0)), EMFILE)
}

func TestFolders(t *testing.T) {
	f, _ := confined(t)
	expect(t, "mkdir", f.Mkdir("b", 0o777), 0)
	expect(t, "mkdir again", f.Mkdir("b", 0o777), EEXIST)
	expect(t, "chdir", f.Chdir("b/"), 0)
	expect(t, "getcwd", f.Getcwd(), "/b")
	expect(t, "utime", f.SetTimes("../data", Times{5, 7}), 0)
	expect(t, "rename", f.Rename("../data", "z"), 0)
	stat, _ := f.Stat("/b/z")
	expect(t, "times", stat.Times, Times{5, 7})
	expect(t, "size", stat.Size, 10)
	expect(t, "exclusive", second(f.Open("z", WriteOnly|Create|Exclusive, 0o644)), EEXIST)
	expect(t, "file as folder", second(f.Open("z", Directory, 0)), ENOTDIR)
	expect(t, "write a folder", second(f.Open(".", WriteOnly, 0)), EISDIR)
	expect(t, "unlink a folder", f.Unlink("/b"), EISDIR)
	expect(t, "rmdir a file", f.Rmdir("z"), ENOTDIR)
	f.Mkdir("a", 0o777)
	fd, _ := f.Open(".", Directory, 0)
	var names []string
	for entry, _ := f.ReadDir(fd); entry.Name != ""; entry, _ = f.ReadDir(fd) {
		names = append(names, entry.Name)
		expect(t, "inode of "+entry.Name, entry.Inode == stat.Inode, entry.Name == "z")
	}
	if want := []string{".", "..", "a", "z"}; !slices.Equal(names, want) {
		t.Errorf("entries: got %q, want %q", names, want)
	}
}

func TestRenameOntoAFolder(t *testing.T) {
	f, _ := confined(t)
	for _, name := range []string{"full", "full/inner", "empty"} {
		f.Mkdir(name, 0o755)
	}
	expect(t, "a file", f.Rename("data", "empty"), EISDIR)
	expect(t, "onto itself", f.Rename("full", "./full"), 0)
	expect(t, "onto a full one", f.Rename("empty", "full"), ENOTEMPTY)
	expect(t, "into itself fails", f.Rename("full", "full/inner") != 0, true)
	expect(t, "onto an empty one", f.Rename("full", "empty"), 0)
	expect(t, "its content", f.Access("empty/inner", 0), 0)
}
