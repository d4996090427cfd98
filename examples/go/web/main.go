// An application for `delivery`. It is only a web server: the dispatcher posts each record, and commits it after a 2xx.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"os"
)

func main() {
	http.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		var order struct{ Number int }
		if err := json.NewDecoder(r.Body).Decode(&order); err != nil {
			// No retry can help, so the record becomes a dead letter.
			http.Error(w, "not an order", http.StatusUnprocessableEntity)
			return
		}
		// Your work goes here. Answer 500 to have the record sent again.
		log.Printf("order %d of %s", order.Number, r.Header.Get("ce-partitionkey"))
		w.WriteHeader(http.StatusNoContent)
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("OCG_DELIVERY_PORT"), nil))
}
