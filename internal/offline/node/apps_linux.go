package node

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/run"
)

// Applications' images change while the node runs. The machine lists them in wantedFile, and the node answers in
// servedFile, so that no other way into the node is needed.
const (
	wantedFile = "apps.json"
	servedFile = "scratch/apps.json"
)

// apps is the content of servedFile.
type apps struct {
	// Served are the images that a new pod gets.
	Served []lab.Image `json:"served"`
	// Error says why those are not the wanted ones.
	Error string `json:"error,omitempty"`
}

// waitForApps runs on the machine, and returns once new pods get the wanted images.
func waitForApps(ctx context.Context, dir string, wanted []lab.Image) error {
	err := kube.Poll(ctx, 2*time.Minute, func(context.Context) error {
		var answer apps
		if err := lab.ReadJSON(filepath.Join(dir, servedFile), &answer); err != nil {
			return err
		}
		if answer.Error != "" {
			return errors.New(answer.Error)
		}
		if !slices.Equal(answer.Served, wanted) {
			return errors.New("it has not answered")
		}
		return nil
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("the embedded node did not take the loaded images: %w; run `awslab stop`, then `awslab up`", err)
	}
	return err
}

// serveApps returns once the wanted images are served, and then follows their changes.
func serveApps(ctx context.Context) error {
	var wanted []lab.Image
	if err := lab.ReadJSON(filepath.Join(nodeDir, wantedFile), &wanted); err != nil {
		return err
	}
	var a apps
	if err := a.update(ctx, wanted); err != nil {
		return err
	}
	go a.follow(ctx)
	return nil
}

// follow keeps the node's images as wanted until the node stops.
func (a *apps) follow(ctx context.Context) {
	for ctx.Err() == nil {
		time.Sleep(250 * time.Millisecond)
		var wanted []lab.Image
		err := lab.ReadJSON(filepath.Join(nodeDir, wantedFile), &wanted)
		if err == nil && (a.Error != "" || !slices.Equal(a.Served, wanted)) {
			err = a.update(ctx, wanted)
		}
		if err != nil {
			log.Printf("cannot serve the loaded images: %s", err)
			time.Sleep(5 * time.Second)
		}
	}
}

// update serves the wanted images instead of the earlier ones, and writes the answer.
func (a *apps) update(ctx context.Context, wanted []lab.Image) error {
	err := replaceImages(ctx, a.Served, wanted)
	if err != nil {
		a.Error = err.Error()
	} else {
		a.Served, a.Error = wanted, ""
	}
	return errors.Join(err, lab.WriteJSON(filepath.Join(nodeDir, servedFile), a))
}

func replaceImages(ctx context.Context, earlier, wanted []lab.Image) error {
	for _, old := range earlier {
		stays := slices.ContainsFunc(wanted, func(i lab.Image) bool { return i.Name == old.Name })
		if stays {
			continue
		}
		if err := withdraw(ctx, old); err != nil {
			return err
		}
	}
	if err := publish(ctx, wanted); err != nil {
		return err
	}
	for _, old := range earlier {
		same := slices.ContainsFunc(wanted, func(i lab.Image) bool { return i.Name == old.Name && i.Digest == old.Digest })
		if same {
			continue
		}
		if err := evict(ctx, old); err != nil {
			return err
		}
	}
	return nil
}

// evict takes a build out of containerd under all its names, since the kubelet pulls no tag that it finds there.
// Containers that run keep their files.
func evict(ctx context.Context, image lab.Image) error {
	const namespace = "--namespace=k8s.io"
	// A pull that was under way at an earlier load may have left the tag on a still older build.
	byDigest, byTag := fmt.Sprintf("target.digest==%q", image.Digest), fmt.Sprintf("name==%q", image.Name)
	listed, err := run.Output(ctx, "ctr", namespace, "images", "list", "--quiet", byDigest, byTag)
	names := strings.Fields(listed)
	if err != nil || len(names) == 0 {
		return err
	}
	return run.Do(ctx, "ctr", append([]string{namespace, "images", "remove"}, names...)...)
}
