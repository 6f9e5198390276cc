CREATE TABLE odd (i INT, d DOUBLE, b BOOLEAN, day DATE, m DECIMAL(5,2), s STRING, c CHAR(3)) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
CREATE TABLE plain (id INT, code STRING) STORED AS TEXTFILE;
CREATE TABLE zipped (id INT, code STRING) STORED AS TEXTFILE;
CREATE TABLE headed (id INT, code STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' NULL DEFINED AS '-' TBLPROPERTIES ('skip.header.line.count' = '1');
CREATE TABLE quoted (id STRING, code STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
CREATE TABLE days (id INT, code STRING) PARTITIONED BY (dt INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|';
CREATE TABLE columnar (k BIGINT) ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.orc.OrcSerde' WITH SERDEPROPERTIES ('field.delim' = ',')
  STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat' OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
  TBLPROPERTIES ('orc.compress' = 'ZLIB', 'bucketing_version' = '2', 'transient_lastDdlTime' = '1700000000');
