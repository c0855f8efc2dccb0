package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
)

// place is where a value is.
type place struct {
	// path is for people, and keys has the same names without the positions in lists.
	path  string
	keys  []string
	field *fields.Field
	// block is the outermost block around it that is added or removed whole, or a map or set whose items replace.
	block *fields.Field
	whole bool
}

func (p place) child(name string) place {
	p.path, p.keys, p.field = p.path+"."+name, append(slices.Clip(p.keys), name), p.field.Child(name)
	return p
}

func (p place) item(i int) place {
	p.path = fmt.Sprintf("%s[%d]", p.path, i)
	return p
}

// edit is one value that differs.
type edit struct {
	place
	before, after any
	access        *access
}

// differ compares the settings of one resource.
type differ struct {
	service, kind string
	// removes reports whether the lack of a field that the base has is an edit. If nil, it always is.
	removes func(keys []string) bool
	edits   []edit
}

func sortedKeys[V any](blocks ...map[string]V) (keys []string) {
	for _, block := range blocks {
		keys = slices.AppendSeq(keys, maps.Keys(block))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// blocksOf returns a value's mappings, whether it is one or a list of them.
func blocksOf(value any) (blocks []settings) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if block, ok := item.(settings); ok {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func (d *differ) same(at place, before, after any) bool {
	trial := differ{service: d.service, kind: d.kind, removes: d.removes}
	trial.compare(at, before, after)
	return len(trial.edits) == 0
}

func (d *differ) sameBlock(at place, before, after settings) bool {
	return !slices.ContainsFunc(sortedKeys(before, after), func(name string) bool {
		return !d.same(at.child(name), before[name], after[name])
	})
}

func (d *differ) compare(at place, before, after any) {
	f := at.field
	if after == nil && (before == nil || (!at.whole && (f != nil && f.Kept || d.removes != nil && !d.removes(at.keys)))) {
		return
	}
	a, wasReference := before.(*reference)
	if b, ok := after.(*reference); ok && wasReference && a.written == b.written && !b.always {
		// The provider keeps the value that it has resolved.
		return
	}
	old, now := blocksOf(before), blocksOf(after)
	switch {
	case (old == nil && before != nil) || (now == nil && after != nil):
		d.compareValues(at, before, after)
	case f.Is(fields.BlockSet):
		d.compareSets(at, old, now)
	default:
		_, wasList := before.([]any)
		_, isList := after.([]any)
		for i := range max(len(old), len(now)) {
			here := at
			if isList || (wasList && after == nil) {
				here = at.item(i)
			}
			d.compareBlocks(here, itemAt(old, i), itemAt(now, i), len(old))
		}
	}
}

func itemAt(blocks []settings, i int) settings {
	if i < len(blocks) {
		return blocks[i]
	}
	return nil
}

// compareBlocks compares one block, which is nil where it is absent. The base has count of its kind.
func (d *differ) compareBlocks(at place, before, after settings, count int) {
	f, start := at.field, len(d.edits)
	// Where the base has none of a block that is kept, AWS has made one.
	whole := (before == nil || after == nil) && !at.whole && !f.Is(fields.Map) && (f == nil || !f.Kept || count > 0)
	if whole || (at.block == nil && (f.Is(fields.Map) || f.Is(fields.BlockSet) && before == nil) && f.Replaces) {
		at.whole, at.block = at.whole || whole, f
	}
	for _, name := range sortedKeys(before, after) {
		d.compare(at.child(name), before[name], after[name])
	}
	if whole && f != nil && len(d.edits) == start {
		d.edits = append(d.edits, edit{place: at, before: orNil(before), after: orNil(after)})
	}
}

func orNil(block settings) any {
	if block == nil {
		return nil
	}
	return block
}

// maxPairs bounds the search for blocks that are written differently and mean the same.
const maxPairs = 10_000

// compareSets pairs the blocks of two sets: those that are the same, then those of one name, then a last two.
func (d *differ) compareSets(at place, before, after []settings) {
	old, now := slices.Clone(before), slices.Clone(after)
	pair := func(i, j int) {
		d.compareBlocks(at.item(j), old[i], now[j], len(before))
		old[i], now[j] = nil, nil
	}
	left := func(blocks []settings) (indexes []int) {
		for i, block := range blocks {
			if block != nil {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	pairBy := func(key func(settings) string) {
		waiting := map[string][]int{}
		for _, i := range left(old) {
			waiting[key(old[i])] = append(waiting[key(old[i])], i)
		}
		for _, j := range left(now) {
			if k := key(now[j]); k != "null" && len(waiting[k]) > 0 {
				pair(waiting[k][0], j)
				waiting[k] = waiting[k][1:]
			}
		}
	}
	pairBy(func(block settings) string { return canonical(block) })
	if is, js := left(old), left(now); len(is)*len(js) <= maxPairs {
		for _, i := range is {
			if j := slices.IndexFunc(now, func(b settings) bool { return b != nil && d.sameBlock(at, old[i], b) }); j >= 0 {
				pair(i, j)
			}
		}
	}
	pairBy(func(block settings) string {
		return canonical(first(block, []string{"name", "id", "deviceName", "regionName"}))
	})
	if is, js := left(old), left(now); len(is) == 1 && len(js) == 1 {
		pair(is[0], js[0])
	}
	for _, i := range left(old) {
		d.compareBlocks(at.item(i), old[i], nil, len(before))
	}
	for _, j := range left(now) {
		d.compareBlocks(at.item(j), nil, now[j], len(before))
	}
}

func (d *differ) compareValues(at place, before, after any) {
	f := at.field
	a, wasSecret := before.(*secret)
	if b, ok := after.(*secret); ok && wasSecret {
		if known := a.value != "" && b.value != ""; (known && a.value != b.value) || (!known && a.name != b.name) {
			d.edits = append(d.edits, edit{place: at, before: before, after: after})
		}
		return
	}
	effective := func(value any) any {
		if value == nil && f != nil && (f.Default != nil || !f.Kept || at.whole) {
			return f.Unset()
		}
		return plain(value)
	}
	old, now := effective(before), effective(after)
	if f.Is(fields.Set) {
		old, now = asSet(old), asSet(now)
	}
	if canonical(old) == canonical(now) {
		return
	}
	oldText, _ := old.(string)
	newText, _ := now.(string)
	switch sort := awsapi.DocumentOf(d.service, d.kind, at.keys[len(at.keys)-1], oldText+newText); {
	case sort.IsPolicy() && d.comparePolicies(at, oldText, newText):
	case sort != awsapi.NoDocument && sameJSON(oldText, newText):
	default:
		d.edits = append(d.edits, edit{place: at, before: before, after: after})
	}
}

func asSet(value any) any {
	items, isList := value.([]any)
	if !isList {
		return value
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = canonical(item)
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), ",")
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && canonical(x) == canonical(y)
}
