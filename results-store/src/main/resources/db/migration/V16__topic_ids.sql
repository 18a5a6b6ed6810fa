-- The Kafka topics that hold what the outbox counts as sent. A cluster's id says too little: an operator chooses it, and
-- it outlives the cluster's data. A topic's id is new each time that the topic is made.
CREATE TABLE topic (
    name text PRIMARY KEY,
    id   text NOT NULL
);

DROP TABLE bus;
