package ocg

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// EventTypeHeader is the header in which producers name a record's type.
const EventTypeHeader = "event-type"

// The operator writes a record of this type when it grows a topic in order. Only read_uncommitted consumers see it.
const growthBarrierType = "ocg-hold"

// The operator rewrites event-types.json in place, so what was read of it is trusted only for this long.
const rereadAfter = time.Second

// eventType is an entry of event-types.json.
type eventType struct {
	Name    string
	Topics  []string
	Accepts []string
}

// lists says whether the event type names this value of the header. A "*" does not count.
func (e eventType) lists(recordType string) bool {
	if e.Accepts == nil {
		return e.Name == recordType
	}
	return slices.Contains(e.Accepts, recordType)
}

func (e eventType) handles(recordType string) bool {
	return e.lists(recordType) || slices.Contains(e.Accepts, "*")
}

// Filter tells this event type's records from the others on a shared topic. Use it from one goroutine only.
type Filter struct {
	own    eventType
	listed []eventType
	readAt time.Time
}

// NewFilter returns the filter of the pod's event type.
func NewFilter() *Filter {
	own := eventType{Name: os.Getenv("OCG_EVENT_TYPE")}
	if accepts := os.Getenv("OCG_ACCEPTS"); accepts != "" {
		own.Accepts = strings.Split(accepts, ",")
	}
	return &Filter{own: own}
}

// Accepts says whether to handle the record or to skip it.
// It fails on a type that nobody handles, because skipping that could lose every record over one misspelt name.
func (f *Filter) Accepts(record *kgo.Record) (bool, error) {
	recordType, hasType := typeOf(record)
	switch {
	case recordType == growthBarrierType:
		return false, nil
	case !hasType || f.own.handles(recordType):
		return true, nil
	case f.own.Accepts != nil:
		return false, nil
	}

	if err := f.refresh(); err != nil {
		return false, err
	}
	isAnothers := false
	for _, listed := range f.listed {
		// The file changes before the pods do. A type that it now gives to this event type is for the next pod.
		if listed.Name == f.own.Name && listed.handles(recordType) {
			return false, fmt.Errorf("records of type %q are left to the pod that replaces this one", recordType)
		}
		if slices.Contains(listed.Topics, record.Topic) && listed.lists(recordType) {
			isAnothers = true
		}
	}
	if !isAnothers {
		return false, fmt.Errorf("no event type handles records of type %q: set accepts in the resource", recordType)
	}
	return false, nil
}

func (f *Filter) refresh() error {
	if time.Since(f.readAt) < rereadAfter {
		return nil
	}
	f.listed = nil
	f.readAt = time.Now()
	text, err := os.ReadFile(filepath.Join(os.Getenv("OCG_CONFIG_DIR"), "event-types.json"))
	// A resource with one event type has no such file.
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, &f.listed)
}

// Of several headers with one name, the last counts.
func typeOf(record *kgo.Record) (string, bool) {
	for _, header := range slices.Backward(record.Headers) {
		if header.Key == EventTypeHeader {
			return string(header.Value), header.Value != nil
		}
	}
	return "", false
}
