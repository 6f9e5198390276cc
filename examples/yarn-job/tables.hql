CREATE EXTERNAL TABLE web.visits (url STRING, user_id BIGINT)
PARTITIONED BY (dt STRING)
STORED AS TEXTFILE
LOCATION 'hdfs:///warehouse/web.db/visits';

SELECT url, count(*) FROM web.visits WHERE dt >= '2024-03-02' GROUP BY url;
