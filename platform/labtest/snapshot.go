package labtest

import (
	"context"
	"testing"

	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/snapshot"
	"k8s-lab.local/awslab/internal/ui"
)

// Snapshot is the path of the archive that `awslab snapshot` knows by a name. It need not exist yet.
func Snapshot(t testing.TB, name string) string {
	t.Helper()
	path, err := snapshot.Path(name)
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	return path
}

// Save writes the lab's objects and data to an archive, or fails the test. It replaces a file that is there.
// The emulator and the databases stop meanwhile, so no other test may be using the lab.
func (l *Lab) Save(t testing.TB, path string) {
	t.Helper()
	if err := l.snapshots(t).Save(context.Background(), path); err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
}

// Restore replaces all objects and data of the lab with those of an archive, or fails the test. It does not ask.
// No other test may be using the lab.
//
//	lab.Restore(t, labtest.Snapshot(t, "seeded"))
func (l *Lab) Restore(t testing.TB, path string) {
	t.Helper()
	// The test's own context has ended by the time of a cleanup.
	if _, err := l.snapshots(t).Restore(context.Background(), path); err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
}

func (l *Lab) snapshots(t testing.TB) *snapshot.Lab {
	return &snapshot.Lab{
		Client: l.client, Out: ui.New(t.Output()), Stack: l.Outputs, Expected: live.Expect(l.Outputs), Timeout: l.Timeout,
	}
}
