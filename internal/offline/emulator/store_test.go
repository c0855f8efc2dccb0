package emulator_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/offline/emulator"
)

func copyOf(t *testing.T, dir string) string {
	copied := t.TempDir()
	require.NoError(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// Each store was written by the last release of its format, for the calls of services.py that it could serve. The
// answers are those that it gave before it stopped. The third was killed, and has calls to a queue in its journal.
func TestStoresOfOlderFormatsOpenWhole(t *testing.T) {
	for _, name := range []string{"format1", "format2", "format3"} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, "testdata/"+name)
			want := strings.Split(string(must(os.ReadFile("testdata/"+name+".answers"))(t)), "\n")
			for _, end := range []func(server, testing.TB){server.kill, server.stop} {
				s := start(t, dir)
				// The first line lists the buckets, which now include "files".
				assert.Equal(t, want[1:], s.services(t, "read")[1:])
				end(s, t)
			}
			assert.Contains(t, string(must(os.ReadFile(dir + "/store"))(t)[:40]), "format 3")
		})
	}
}

func TestATornRecordIsLeftOutAndLaterWritesAreKept(t *testing.T) {
	s := start(t, t.TempDir())
	require.NoError(t, s.put(t.Context(), "whole", []byte("text")))
	whole := size(t, s.dir+"/journal.1")
	require.NoError(t, s.put(t.Context(), "torn", []byte("text")))
	s.kill(t)
	journal := must(os.ReadFile(s.dir + "/journal.1"))(t)

	for name, torn := range map[string][]byte{
		"in its header":  journal[:whole+5],
		"in its content": journal[:len(journal)-1],
		"into zeros":     append(journal[:whole+40:whole+40], make([]byte, 8192)...),
	} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, s.dir)
			require.NoError(t, os.WriteFile(dir+"/journal.1", torn, 0o600))
			// A kill in the middle of a save leaves this behind.
			require.NoError(t, os.WriteFile(dir+"/store.new", []byte("torn"), 0o600))
			s := start(t, dir)
			require.NoError(t, s.put(t.Context(), "later", []byte("text")))
			s.kill(t)

			s = start(t, dir)
			s.has(t, "whole", []byte("text"))
			s.has(t, "later", []byte("text"))
			_, err := s.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: new("files"), Key: new("torn")})
			assert.ErrorContains(t, err, "NotFound")
			s.stop(t)
		})
	}
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(dir))(t) {
		if !entry.IsDir() {
			files[entry.Name()] = string(must(os.ReadFile(filepath.Join(dir, entry.Name())))(t))
		}
	}
	return files
}

func TestWhatCannotBeReadIsKeptAndNamed(t *testing.T) {
	s := start(t, t.TempDir())
	require.NoError(t, s.put(t.Context(), "key", []byte("text")))
	s.kill(t)
	good := contents(t, s.dir)
	store, journal := good["store"], good["journal.1"]
	damaged := strings.Replace(journal, "files", "fails", 1)

	for name, c := range map[string]struct {
		files map[string]string
		named string
	}{
		"an unknown store":  {map[string]string{"store": "not a store"}, "store"},
		"half a store":      {map[string]string{"store": store[:len(store)-9], "journal.1": journal}, "store"},
		"a missing store":   {map[string]string{"journal.1": journal}, "store"},
		"a missing journal": {map[string]string{"store": store, "journal.2": journal}, "journal.1"},
		"a damaged size":    {map[string]string{"store": store, "journal.1": "?" + journal[1:]}, "journal.1"},
		"a damaged record":  {map[string]string{"store": store, "journal.1": damaged}, "journal.1"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, content := range c.files {
				require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600))
			}
			output, err := python(t, dir, "-m", emulator.Module).CombinedOutput()
			require.Error(t, err)
			assert.Regexp(t, "cannot read "+dir+"/"+c.named+": .*The file is kept", string(output))
			assert.Equal(t, c.files, contents(t, dir))
		})
	}
}

func TestOverwritingAnObjectDoesNotFillTheDisk(t *testing.T) {
	s, data := start(t, t.TempDir()), random(4<<20)
	defer s.stop(t)
	for range 40 {
		require.NoError(t, s.put(t.Context(), "key", data))
	}
	eventually(t, "only the last journal and its objects are left", func() bool {
		return size(t, s.dir+"/journal.*")+size(t, s.dir+"/objects/*") < 2*saveSize+int64(len(data))
	})
	s.has(t, "key", data)
}

func TestAWriteThatTheDiskRefusesIsNotAcknowledgedAndReadsGoOn(t *testing.T) {
	s := start(t, t.TempDir())
	limitFiles := func(bytes string) {
		script := "import resource, sys; resource.prlimit(int(sys.argv[1]), resource.RLIMIT_FSIZE, (int(sys.argv[2]), -1))"
		require.NoError(t, python(t, "", "-c", script, strconv.Itoa(s.cmd.Process.Pid), bytes).Run())
	}
	health := func() string {
		response, err := http.Get(s.url + "/_localstack/health")
		require.NoError(t, err)
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body))(t))
	}
	require.NoError(t, s.put(t.Context(), "before", []byte("text")))
	limitFiles("20000")
	assert.ErrorContains(t, s.put(t.Context(), "refused", random(30_000)), "StatusCode: 503")
	assert.ErrorContains(t, s.put(t.Context(), "refused too", nil), "StatusCode: 503")
	s.has(t, "before", []byte("text"))
	assert.Contains(t, health(), `"s3": "error"`)

	limitFiles("-1")
	require.NoError(t, s.put(t.Context(), "after", []byte("text")))
	assert.Contains(t, health(), `"s3": "running"`)
	s.kill(t)
	s = start(t, s.dir)
	s.has(t, "after", []byte("text"))
	s.stop(t)
}

func TestAnItemThatGrewInANestedFieldDoesNotMakeTheStoreUnreadable(t *testing.T) {
	s := start(t, t.TempDir())
	client := dynamodb.NewFromConfig(s.config)
	must(client.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: new("rows"), BillingMode: "PAY_PER_REQUEST",
		KeySchema:            []types.KeySchemaElement{{AttributeName: new("id"), KeyType: "HASH"}},
		AttributeDefinitions: []types.AttributeDefinition{{AttributeName: new("id"), AttributeType: "S"}},
	}))(t)
	type fields = map[string]types.AttributeValue
	key := fields{"id": &types.AttributeValueMemberS{Value: "a"}}
	text := &types.AttributeValueMemberS{Value: strings.Repeat("x", 300_000)}
	set := func(path string, value types.AttributeValue) {
		must(client.UpdateItem(t.Context(), &dynamodb.UpdateItemInput{
			TableName: new("rows"), Key: key, UpdateExpression: new("SET " + path + " = :v"),
			ExpressionAttributeValues: fields{":v": value},
		}))(t)
	}
	set("m", &types.AttributeValueMemberM{Value: fields{"a": text}})
	set("m.b", text)
	s.stop(t)

	s = start(t, s.dir)
	row := &dynamodb.GetItemInput{TableName: new("rows"), Key: key}
	item := must(dynamodb.NewFromConfig(s.config).GetItem(t.Context(), row))(t).Item
	assert.Equal(t, &types.AttributeValueMemberM{Value: fields{"a": text, "b": text}}, item["m"])
	s.stop(t)
}
