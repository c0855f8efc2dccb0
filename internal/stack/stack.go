// Package stack opens a stack once, with its config, its lab and a way to its cluster. It also installs, previews,
// stops and removes one.
package stack

import (
	"context"
	"fmt"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/stack/automation"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// Toolchain gives a lab a Pulumi and plugin made from source. With build false, it gives only what is cached.
type Toolchain func(ctx context.Context, out *ui.Printer, l *lab.Lab, hasPulumi, build bool) error

// Options name a stack, and what the program brings to it.
type Options struct {
	Name string
	// Out gets the progress.
	Out       *ui.Printer
	Embedded  driver.Driver
	Toolchain Toolchain
	// onlyServices makes Up install a partial lab.
	onlyServices []string
}

// Stack is an open stack.
type Stack struct {
	Options
	// File is the stack file, which need not exist. Its Dir is the project's folder.
	File   automation.File
	Lab    *lab.Lab
	Config *config.Config

	// own is the config in File, before the cluster adds to it.
	own config.Layer
	// cluster is the sort of cluster, and driver is nil unless awslab makes that sort.
	cluster string
	driver  driver.Driver
	// needs are what Config asks of the driver.
	needs driver.Needs
	// noRuntime says why auto has chosen the embedded cluster.
	noRuntime error
}

// Open loads a stack's config, and needs no cluster. The config is that of stackFile, whose name then also
// names the stack. If stackFile is "", it is that of the stack o.Name, as found from the current folder.
func Open(o Options, stackFile string) (*Stack, error) {
	var s *Stack
	var err error
	if stackFile == "" {
		s, err = find(o)
	} else {
		s, err = fromFile(o, stackFile)
	}
	if err != nil {
		return nil, err
	}
	if err := loadConfig(s); err != nil {
		return nil, err
	}
	return s, nil
}

// find reads a stack's file and its lab's record. It loads no config, since a stack with a broken one can still
// be stopped and removed.
func find(o Options) (*Stack, error) {
	l, err := lab.Open(o.Name)
	if err != nil {
		return nil, err
	}
	file, err := automation.FindFile(o.Name)
	if err != nil {
		return nil, err
	}
	if file.Path == "" && !l.Exists() && o.Name != "lab" {
		return nil, fmt.Errorf("there is no Pulumi.%s.yaml here; check --stack, or make that file, which may be empty",
			o.Name)
	}
	file, err = file.OrInstalled(l)
	if err != nil {
		return nil, err
	}
	s := &Stack{Options: o, File: file, Lab: l, own: file.Layer()}
	s.use(l.Cluster)
	return s, nil
}

// fromFile is find for a stack file that the user has named.
func fromFile(o Options, path string) (*Stack, error) {
	name := input.StackOf(path)
	if name != "" {
		o.Name = name
	}
	file, err := automation.ReadFile(o.Name, path)
	if err != nil {
		return nil, err
	}
	l, err := lab.Open(o.Name)
	if err != nil {
		return nil, err
	}
	s := &Stack{Options: o, File: file, Lab: l, own: file.Layer()}
	if !s.own.Has("kubeContext") {
		s.use(l.Cluster)
	}
	return s, nil
}

// lock is find for a command that changes the stack.
func lock(o Options) (s *Stack, unlock func(), err error) {
	s, err = find(o)
	if err != nil {
		return nil, nil, err
	}
	unlock, err = s.Lab.Lock()
	if err != nil {
		return nil, nil, err
	}
	// Another command may have changed the record before the lock was taken.
	s.use(s.Lab.Cluster)
	return s, unlock, nil
}

func (s *Stack) use(cluster string) {
	s.cluster = cluster
	s.driver = driver.Of(cluster, s.Embedded)
}

// ClusterFile is the path of the config values that describe the stack's cluster, or "" if awslab does not make that.
func (s *Stack) ClusterFile() string {
	if s.driver == nil {
		return ""
	}
	return s.Lab.ClusterFile()
}

// MirrorIsOwn reports whether Config.RegistryMirror is inside the lab's cluster, and so out of this machine's reach.
func (s *Stack) MirrorIsOwn() bool {
	if s.driver == nil || s.Config.RegistryMirror == "" {
		return false
	}
	return s.Config.RegistryMirror == s.driver.Values(s.Lab, s.needs).RegistryMirror
}
