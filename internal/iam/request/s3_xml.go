package request

import (
	"encoding/xml"
	"fmt"
)

// readXML fills in as much as it can. What it cannot parse, S3 will refuse.
func (in *reading) readXML(into any) error {
	data, err := in.body()
	if err != nil {
		return err
	}
	_ = xml.Unmarshal(data, into)
	return nil
}

type xmlTags []struct{ Key, Value string }

func (tags xmlTags) byKey() map[string]string {
	all := map[string]string{}
	for _, tag := range tags {
		all[tag.Key] = tag.Value
	}
	return all
}

// xmlTagging is the document that has an object's tags.
type xmlTagging struct {
	Tags xmlTags `xml:"TagSet>Tag"`
}

func putTagging(c s3Call) error {
	var body xmlTagging
	if err := c.readXML(&body); err != nil {
		return err
	}
	c.setObjectTags(body.Tags.byKey())
	c.needOn("PutObjectTagging", c.key, c.query.Get("versionId"))
	return nil
}

func putRetention(c s3Call) error {
	var body struct{ Mode, RetainUntilDate string }
	if err := c.readXML(&body); err != nil {
		return err
	}
	if body.Mode != "" {
		c.set("s3:object-lock-mode", body.Mode)
		c.set("s3:object-lock-retain-until-date", body.RetainUntilDate)
	}
	c.needOn("PutObjectRetention", c.key, "")
	c.needBypass(c.key)
	return nil
}

// mostDeletes is how many objects S3 deletes in one call.
const mostDeletes = 1000

func deleteObjects(c s3Call) error {
	var body struct {
		Objects []struct {
			Key, ETag string
			Version   string `xml:"VersionId"`
		} `xml:"Object"`
	}
	if err := c.readXML(&body); err != nil {
		return err
	}
	if len(body.Objects) > mostDeletes {
		return fmt.Errorf("it deletes %d objects, and S3 takes at most %d at a time", len(body.Objects), mostDeletes)
	}
	for _, object := range body.Objects {
		c.needDelete(object.Key, object.Version, object.ETag)
	}
	if len(body.Objects) == 0 {
		c.need("DeleteObject", unknown)
	}
	return nil
}
