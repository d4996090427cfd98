import java.io.StringReader;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** For each argument, which is the text of a properties file, prints whether a consumer and a producer start with it. */
public class Starts {
  public static void main(String[] args) throws Exception {
    for (String text : args) {
      var config = new Properties();
      config.load(new StringReader(text));
      try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
          var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        System.out.println("true");
      } catch (KafkaException refusal) {
        System.out.println("false");
      }
    }
  }
}
