// Package testenv is what the project's tests share: checks, the cost of a process, and finding what
// they need beyond Go. When that is absent a test is skipped with the reason, except under CI=true, where it fails.
package testenv

import (
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Missing ends a test that cannot run here.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if InCI() {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// InCI reports whether every test must run.
func InCI() bool { return os.Getenv("CI") == "true" }

// Sample skips about three in four of a long list of subtests, always the same ones, unless CI=true.
func Sample(t testing.TB) {
	t.Helper()
	if !InCI() && crc32.ChecksumIEEE([]byte(t.Name()))%4 != 0 {
		t.Skip("left out to save time; CI=true runs it")
	}
}

// Quota returns how many of n random trials to make: a quarter, rounded down, unless CI=true.
func Quota(n uint64) uint64 {
	if InCI() {
		return n
	}
	return n / 4
}

// Root returns the module's folder, joined with a slash-separated path in it.
func Root(t testing.TB, path string) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.FromSlash(path))
		}
	}
	t.Fatal("the test does not run inside the module")
	return ""
}

// File returns path if it exists. The reason says where it comes from.
func File(t testing.TB, path, reason string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs %s (%s)", path, reason)
	}
	return path
}

// Shared returns the place of a file of reference data, in the folder named shared beside the checkout.
func Shared(t testing.TB, path string) string {
	t.Helper()
	return File(t, Root(t, "../shared/"+path), "reference data beside the checkout")
}

// Table returns the rows of a tab-separated file of reference data, keyed by the names in its first row.
func Table(t testing.TB, path string) []map[string]string {
	t.Helper()
	data, err := os.ReadFile(Shared(t, path))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	var rows []map[string]string
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		switch {
		case strings.HasPrefix(line, "#"):
		case names == nil:
			names = cells
		default:
			row := make(map[string]string)
			for i, cell := range cells {
				row[names[i]] = cell
			}
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", path)
	}
	return rows
}

// Tool returns the path of a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs %s on PATH", name)
	}
	return path
}

// GNU returns the path of one of GNU's binutils for the SPU, such as "as" or "ld". It looks on
// PATH, then in the user's cache, where .ci/run builds them.
func GNU(t testing.TB, tool string) string {
	t.Helper()
	name := "spu-elf-" + tool
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		Missing(t, "needs %s on PATH", name)
	}
	return File(t, filepath.Join(cache, "gnu-spu", "bin", name), "GNU binutils for the SPU")
}

// Commands builds the named commands of the project and returns the folder that holds them.
// Linking takes a while, so call it once for a group of subtests.
func Commands(t testing.TB, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	args := []string{"build", "-o", dir + string(filepath.Separator)}
	for _, name := range names {
		args = append(args, fmt.Sprintf("./cmd/%s", name))
	}
	build := exec.Command("go", args...)
	build.Dir = Root(t, "")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return dir
}
