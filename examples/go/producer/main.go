// A producer with franz-go. It sends each line of its input, "TYPE KEY VALUE", to the topic that its argument names.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/accounts/ocg"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: producer TOPIC")
	}
	if err := produce(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func produce(topic string) error {
	// The defaults keep order: writes are idempotent with acks=all, and a key goes to the partition that Java gives it.
	client, err := ocg.NewClient(kgo.DefaultProduceTopic(topic))
	if err != nil {
		return err
	}
	defer client.Close()

	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		fields := strings.SplitN(lines.Text(), " ", 3)
		if len(fields) != 3 {
			return fmt.Errorf("expected TYPE KEY VALUE, but got %q", lines.Text())
		}
		record := &kgo.Record{
			Headers: []kgo.RecordHeader{{Key: ocg.EventTypeHeader, Value: []byte(fields[0])}},
			Key:     []byte(fields[1]),
			Value:   []byte(fields[2]),
		}
		if err := client.ProduceSync(context.Background(), record).FirstErr(); err != nil {
			return err
		}
	}
	return lines.Err()
}
