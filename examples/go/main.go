// A consumer with franz-go for a Global, PerKey or None event type. It prints each record as a line of JSON.
// docs/go.md explains it. To make it your own, replace handle.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/accounts/ocg"
)

// A rebalance waits until the records of one poll are handled, so keep their number small.
const maxPollRecords = 100

func main() {
	stopping, cancel := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer cancel()
	if err := consume(stopping); err != nil {
		log.Fatal(err)
	}
}

func consume(stopping context.Context) error {
	client, err := ocg.NewConsumer(
		// Only marked records are committed: every second, before a partition is given up, and on close.
		kgo.AutoCommitMarks(),
		kgo.AutoCommitInterval(time.Second),
		// No partition is given up between a poll and AllowRebalance.
		kgo.BlockRebalanceOnPoll(),
	)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()

	filter := ocg.NewFilter()
	for {
		fetches := client.PollRecords(stopping, maxPollRecords)
		if stopping.Err() != nil {
			return nil
		}
		for _, failure := range fetches.Errors() {
			if !clientRecoversFrom(failure.Err) {
				return failure.Err
			}
			log.Print(failure.Err)
		}
		for record := range fetches.RecordsAll() {
			if stopping.Err() != nil {
				return nil
			}
			accepted, err := filter.Accepts(record)
			if accepted {
				err = handle(record)
			}
			// Going on would commit past this record. After a restart, it is the first of its partition again.
			if err != nil {
				return fmt.Errorf("%s, partition %d, offset %d: %w", record.Topic, record.Partition, record.Offset, err)
			}
			client.MarkCommitRecords(record)
		}
		client.AllowRebalance()
	}
}

// franz-go rejoins the group after a lost session, and finds its position again in a truncated log.
// It would also rejoin after another process has taken its static member id, and so fence that process in turn.
func clientRecoversFrom(err error) bool {
	if errors.Is(err, kerr.FencedInstanceID) {
		return false
	}
	var lostSession *kgo.ErrGroupSession
	var truncatedLog *kgo.ErrDataLoss
	return errors.As(err, &lostSession) || errors.As(err, &truncatedLog)
}

// handle must finish its work before it returns. WORK_MS stands in for that work.
func handle(record *kgo.Record) error {
	workMs, _ := strconv.Atoi(os.Getenv("WORK_MS"))
	time.Sleep(time.Duration(workMs) * time.Millisecond)
	return json.NewEncoder(os.Stdout).Encode(map[string]any{
		"at":        time.Now().UnixMilli(),
		"pid":       os.Getpid(),
		"partition": record.Partition,
		"offset":    record.Offset,
		"value":     string(record.Value),
	})
}
