package pipeline

import (
	"os"
	"syscall"
)

// confine gives a process a folder as its root, and hides the machine's other processes from it. It needs no
// privileges. The process has the machine's network.
func confine(root string) (*syscall.SysProcAttr, error) {
	// A process that is not root in its namespace has no capabilities there, so it cannot leave the folder.
	const user = 2000
	return &syscall.SysProcAttr{
		Chroot:      root,
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWPID | syscall.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getgid(), Size: 1}},
	}, nil
}
