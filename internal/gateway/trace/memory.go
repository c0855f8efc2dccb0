package trace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Path is where the gateway in a cluster serves its calls.
const Path = "/_awslab/trace"

// Now, as the number to fetch after, gives no calls and the number of the latest.
const Now = math.MaxUint64

// mark is a header that tells the gateway's answer from the emulator's.
const mark = "X-Awslab-Trace"

// capacity is how many checks a Memory keeps of the provider's calls, and how many of all others.
const capacity = 20_000

// ErrNoGateway is the error of Fetch for a cluster that runs no gateway.
var ErrNoGateway = errors.New("this lab's cluster runs no gateway; set awslab:localstack.gatewayImage")

// Page has the calls after some number, oldest first.
type Page struct {
	Calls []Call `json:"calls"`
	// Last is the number of the latest call.
	Last uint64 `json:"last"`
	// Lost is true if some of those calls are no longer kept, or the gateway has restarted since.
	Lost bool `json:"lost"`
}

// Memory keeps the latest calls. The provider's are kept apart, so that its polls push out no others.
type Memory struct {
	mu               sync.Mutex
	provider, others queue
	// last is the number of the latest call, and dropped that of the latest that is no longer kept.
	last, dropped uint64
}

type numbered struct {
	number uint64
	call   Call
}

type queue struct {
	calls  []numbered
	checks int
}

// NewMemory numbers its calls from the time, so that all numbers of an earlier one count as lost.
func NewMemory() *Memory {
	start := uint64(time.Now().UnixMicro())
	return &Memory{last: start, dropped: start}
}

// Add keeps a call, and drops the oldest if there are too many.
func (m *Memory) Add(call Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	q := &m.others
	if call.Caller == Provider {
		q = &m.provider
	}
	m.last++
	q.calls = append(q.calls, numbered{m.last, call})
	q.checks += max(1, len(call.Checks))
	for q.checks > capacity {
		oldest := q.calls[0]
		q.calls = q.calls[1:]
		q.checks -= max(1, len(oldest.call.Checks))
		m.dropped = max(m.dropped, oldest.number)
	}
}

func (q queue) after(number uint64) []numbered {
	first, found := slices.BinarySearchFunc(q.calls, number, func(n numbered, number uint64) int {
		return cmp.Compare(n.number, number)
	})
	if found {
		first++
	}
	return q.calls[first:]
}

// After returns the calls that follow a number.
func (m *Memory) After(number uint64) Page {
	m.mu.Lock()
	defer m.mu.Unlock()
	later := slices.Concat(m.provider.after(number), m.others.after(number))
	slices.SortFunc(later, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	page := Page{Last: m.last, Lost: number < m.dropped}
	for _, n := range later {
		page.Calls = append(page.Calls, n.call)
	}
	return page
}

// ServeHTTP answers Fetch.
func (m *Memory) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	after, _ := strconv.ParseUint(r.URL.Query().Get("after"), 10, 64)
	w.Header().Set(mark, "1")
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(m.After(after)); err != nil {
		panic(http.ErrAbortHandler)
	}
}

// Fetch asks the gateway behind a lab's endpoint for the calls that follow a number.
func Fetch(ctx context.Context, endpoint string, after uint64) (Page, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprint(endpoint, Path, "?after=", after), nil)
	if err != nil {
		return Page{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Page{}, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadGateway {
		return Page{}, fmt.Errorf("%s answers %s", endpoint, response.Status)
	}
	if response.Header.Get(mark) == "" {
		return Page{}, ErrNoGateway
	}
	var page Page
	err = json.NewDecoder(response.Body).Decode(&page)
	return page, err
}
