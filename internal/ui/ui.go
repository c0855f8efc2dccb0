// Package ui prints progress: one line for each step, and a sign of life while
// a step takes long. It also keeps others' text from steering a terminal or a CI job.
package ui

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// quiet is how long a log may go without a line about the running steps.
const quiet = 20 * time.Second

// Printer writes progress. It is safe for concurrent use, and is a cluster.Observer.
type Printer struct {
	out io.Writer
	// terminal is the descriptor of out, or -1 for a file or pipe.
	terminal int
	screen   Screen

	said    sync.Map
	mu      sync.Mutex
	running []*step
	ticking bool
	printed time.Time
}

type step struct {
	name, why string
	start     time.Time
}

// New makes a printer, which passes all that it is given through Text.
func New(out io.Writer) *Printer {
	return &Printer{out: out, terminal: terminalOf(out), screen: NewScreen(out), printed: time.Now()}
}

// Step runs work as one step.
func (p *Printer) Step(name string, work func() error) error {
	start := time.Now()
	p.Waiting(name, "")
	if err := work(); err != nil {
		p.Failed(name, err)
		return err
	}
	p.Done(name, time.Since(start))
	return nil
}

// Waiting starts a step, or says what it is waiting for now.
func (p *Printer) Waiting(name, why string) {
	if name == "" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.running, func(s *step) bool { return s.name == name })
	if i < 0 {
		i = len(p.running)
		p.running = append(p.running, &step{name: name, start: time.Now()})
	}
	p.running[i].why, _, _ = strings.Cut(why, "\n")
	if !p.ticking {
		p.ticking = true
		go p.tick()
	}
}

// Done ends a step.
func (p *Printer) Done(name string, took time.Duration) {
	if name != "" {
		p.line(name, Good, fmt.Sprintf("✔ %s (%s)", Line(name), Duration(took)))
	}
}

// Failed ends a step. The caller reports the error.
func (p *Printer) Failed(name string, _ error) {
	if name != "" {
		p.line(name, Bad, "✗ "+Line(name))
	}
}

// Warn prints something that does not stop the command.
func (p *Printer) Warn(message string) { p.line("", Caution, "! "+message) }

// Say prints a line.
func (p *Printer) Say(format string, args ...any) { p.line("", Plain, fmt.Sprintf(format, args...)) }

// Pass prints the verdict that all is well.
func (p *Printer) Pass(message string) { p.line("", Good, "✔ "+message) }

// SayOnce prints a line, unless it has been printed before.
func (p *Printer) SayOnce(text string) {
	_, said := p.said.LoadOrStore(text, true)
	if !said {
		p.line("", Plain, text)
	}
}

// Abandon forgets the steps that another's failure has cut short.
func (p *Printer) Abandon() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = nil
	p.erase()
}

func (p *Printer) line(ends string, tone Tone, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = slices.DeleteFunc(p.running, func(s *step) bool { return s.name == ends })
	p.erase()
	p.screen.Print(tone, text)
	p.printed = time.Now()
}

func (p *Printer) erase() {
	if p.terminal >= 0 {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}

func (p *Printer) tick() {
	for p.draw() {
		time.Sleep(250 * time.Millisecond)
	}
}

func (p *Printer) draw() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ticking = len(p.running) > 0
	if !p.ticking {
		return false
	}
	s := p.running[len(p.running)-1]
	text := Line(strings.TrimSpace(fmt.Sprintf("► %s (%s) %s", s.name, time.Since(s.start).Round(time.Second), s.why)))
	width, _, err := term.GetSize(p.terminal)
	if err == nil && width > 1 {
		runes := []rune(text)
		fmt.Fprint(p.out, "\r\x1b[K", string(runes[:min(len(runes), width-1)]))
	} else if time.Since(p.printed) > max(quiet, time.Since(s.start)/4) {
		fmt.Fprintln(p.out, text)
		p.printed = time.Now()
	}
	return true
}

// Duration rounds a time for people.
func Duration(d time.Duration) time.Duration {
	if d < 10*time.Second {
		return d.Round(100 * time.Millisecond)
	}
	return d.Round(time.Second)
}
