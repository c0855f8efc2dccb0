package emulator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/require"
)

// items writes a store that has a table with a number of items.
const items = `
import os, sys
from awslab_emulator import ACCOUNT, store
from moto.dynamodb.models import dynamodb_backends
backend = dynamodb_backends[ACCOUNT]["us-east-1"]
backend.create_table("rows", [{"AttributeName": "id", "KeyType": "HASH"}], None,
    [{"AttributeName": "id", "AttributeType": "S"}], None, None, None, "PAY_PER_REQUEST", None, [], False, None)
for n in range(int(sys.argv[1])):
    backend.put_item("rows", {"id": {"S": str(n)}, "text": {"S": "%0100d" % n}})
with open(os.environ["PERSIST_BASE_DIR"] + "/store", "wb") as file:
    file.write(b"awslab emulator store, format 2\n")
    store.Pickler(file).dump([(ACCOUNT, "us-east-1", backend)])
`

// memory returns the megabytes of the server and its children together, with shared pages counted once.
func (s server) memory() (total float64) {
	pids := []string{strconv.Itoa(s.cmd.Process.Pid)}
	children, _ := os.ReadFile(filepath.Join("/proc", pids[0], "task", pids[0], "children"))
	for _, pid := range append(pids, strings.Fields(string(children))...) {
		text, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
		if match := regexp.MustCompile(`Pss:\s*(\d+)`).FindSubmatch(text); match != nil {
			kib, _ := strconv.ParseFloat(string(match[1]), 64)
			total += kib * 1024 / 1e6
		}
	}
	return total
}

// processorTime is that of the server itself, without its saves.
func (s server) processorTime(b *testing.B) (total time.Duration) {
	stat := must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.cmd.Process.Pid)))(b)
	for _, ticks := range strings.Fields(string(stat))[13:15] {
		total += time.Duration(must(strconv.Atoi(ticks))(b)) * 10 * time.Millisecond
	}
	return total
}

// BenchmarkAWrite puts one item at a time into a table of some size, until the store has been saved once. It
// then writes half as many again, kills the emulator, and reports how long that takes to answer.
func BenchmarkAWrite(b *testing.B) {
	for _, count := range []int{0, 90_000} {
		b.Run(fmt.Sprint(count, " items"), func(b *testing.B) {
			dir := b.TempDir()
			output, err := python(b, dir, "-c", items, fmt.Sprint(count)).CombinedOutput()
			require.NoError(b, err, string(output))
			s := start(b, dir)
			client := dynamodb.NewFromConfig(s.config)
			put := func(id int) time.Duration {
				item := map[string]types.AttributeValue{"id": &types.AttributeValueMemberS{Value: fmt.Sprint("new ", id)}}
				began := time.Now()
				must(client.PutItem(b.Context(), &dynamodb.PutItemInput{TableName: new("rows"), Item: item}))(b)
				return time.Since(began)
			}
			// The first call loads the service.
			put(0)
			idle := s.memory()
			peak := idle
			var times []time.Duration
			for b.Loop() {
				before := must(os.Stat(dir + "/store"))(b)
				for os.SameFile(before, must(os.Stat(dir+"/store"))(b)) {
					times = append(times, put(len(times)))
					if len(times)%20 == 0 {
						peak = max(peak, s.memory())
					}
				}
			}
			again, used := len(times)/2, s.processorTime(b)
			for id := range again {
				put(id)
			}
			b.ReportMetric((s.processorTime(b)-used).Seconds()*1000/float64(again), "cpu-ms/write")
			s.kill(b)
			began := time.Now()
			s = start(b, dir)
			b.ReportMetric(time.Since(began).Seconds(), "recovery-s")
			b.ReportMetric(s.processorTime(b).Seconds(), "recovery-cpu-s")
			s.stop(b)
			slices.Sort(times)
			b.ReportMetric(float64(len(times)), "writes")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)-1].Seconds()*1000, "slowest-ms")
			b.ReportMetric(idle, "idle-MB")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}
