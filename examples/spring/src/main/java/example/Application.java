package example;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.kafka.annotation.KafkaListener;

/** An ordinary Spring Boot consumer, which knows nothing of the operator. */
@SpringBootApplication
public class Application {
  public static void main(String[] args) {
    SpringApplication.run(Application.class, args);
  }

  @KafkaListener(topics = "${app.topic}")
  void onRecord(ConsumerRecord<String, String> record) {
    System.out.println("processed " + record.value());
  }
}
