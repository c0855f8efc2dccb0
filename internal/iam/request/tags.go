package request

import (
	"maps"
	"slices"
)

// readTags sets the condition keys of the tags that a request adds or removes.
func (in *reading) readTags() {
	tags := map[string]string{}
	for _, name := range []string{"Tags", "tags"} {
		byKey, _ := in.fields[name].(map[string]any)
		for key, value := range byKey {
			if text, ok := value.(string); ok {
				tags[key] = text
			}
		}
		if _, isList := in.fields[name].([]any); isList {
			addPairs(tags, in.fields.objects(name))
		}
	}
	// The forms of RDS and ElastiCache, and those of SQS.
	addPairs(tags, in.fields.objects("Tags.Tag"))
	addPairs(tags, in.fields.objects("Tag"))
	in.setTags("aws:RequestTag/", "aws:TagKeys", tags)
	for _, name := range []string{"TagKeys", "tagKeys", "TagKey"} {
		in.set("aws:TagKeys", in.fields.texts(name)...)
	}
	in.tagged = len(tags) > 0
}

func addPairs(tags map[string]string, pairs []fields) {
	for _, pair := range pairs {
		if key := pair.text("Key", "TagKey"); key != "" {
			tags[key] = pair.text("Value", "TagValue")
		}
	}
}

// setTags gives each tag a condition key that starts with the prefix, and lists their keys in another.
func (in *reading) setTags(prefix, list string, tags map[string]string) {
	for key, value := range tags {
		in.set(prefix+key, value)
	}
	in.set(list, slices.Sorted(maps.Keys(tags))...)
}
