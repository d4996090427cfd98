import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Java's consumer, as the reference. It prints each record's topic and value. */
public class Reference {
  public static void main(String[] args) throws Exception {
    Map<String, Object> config = Map.of(
        "bootstrap.servers", args[0],
        "group.id", args[1],
        "auto.offset.reset", "earliest",
        "isolation.level", "read_committed");
    try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(args[2].split(",")));
      while (true) {
        for (var record : consumer.poll(Duration.ofMillis(200))) {
          System.out.println(record.topic() + " " + record.value());
        }
      }
    }
  }
}
