package ocg

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// NewConsumer returns a client that joins the event type's group and reads its topics.
func NewConsumer(extra ...kgo.Opt) (*kgo.Client, error) {
	options, err := profileOptions()
	if err != nil {
		return nil, err
	}
	options = append(options,
		kgo.ConsumerGroup(os.Getenv("OCG_GROUP_ID")),
		kgo.ConsumeTopics(strings.Split(os.Getenv("OCG_TOPIC"), ",")...),
		// This is auto.offset.reset=earliest. The default goes back only a minute after the broker has lost data.
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
	)
	// Only the pod of a Global event type has a static member id.
	if id := os.Getenv("OCG_GROUP_INSTANCE_ID"); id != "" {
		options = append(options, kgo.InstanceID(id))
	}
	return NewClient(append(options, extra...)...)
}

// profileOptions takes the isolation level and the timeouts from librdkafka.properties.
// That file holds the profile's settings, with the resource's clientConfig.librdkafka laid over them.
func profileOptions() ([]kgo.Opt, error) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("OCG_CONFIG_DIR"), "librdkafka.properties"))
	if err != nil {
		return nil, err
	}
	settings := map[string]string{}
	for line := range strings.SplitSeq(string(text), "\n") {
		key, value, _ := strings.Cut(line, "=")
		settings[key] = value
	}

	var options []kgo.Opt
	// Unlike librdkafka, franz-go reads uncommitted records by default.
	if settings["isolation.level"] != "read_uncommitted" {
		options = append(options, kgo.FetchIsolationLevel(kgo.ReadCommitted()))
	}
	timeouts := map[string]func(time.Duration) kgo.GroupOpt{
		"session.timeout.ms":   kgo.SessionTimeout,
		"max.poll.interval.ms": kgo.RebalanceTimeout,
	}
	for key, option := range timeouts {
		if settings[key] == "" {
			continue
		}
		timeout, err := time.ParseDuration(settings[key] + "ms")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		options = append(options, option(timeout))
	}
	return options, nil
}
