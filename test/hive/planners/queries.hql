-- One statement a line. files.json holds the warehouse, and mappers.json what real Hive planned.
CREATE EXTERNAL TABLE small (line STRING);
CREATE EXTERNAL TABLE single (line STRING);
CREATE EXTERNAL TABLE large (line STRING);
CREATE EXTERNAL TABLE medium (line STRING);
CREATE EXTERNAL TABLE uneven (line STRING);
CREATE EXTERNAL TABLE gzipped (line STRING);
CREATE EXTERNAL TABLE tiny_gzipped (line STRING);
CREATE EXTERNAL TABLE bzipped (line STRING);
CREATE EXTERNAL TABLE mixed (line STRING);
CREATE EXTERNAL TABLE with_empty (line STRING);
CREATE EXTERNAL TABLE only_empty (line STRING);
CREATE EXTERNAL TABLE no_files (line STRING);
CREATE EXTERNAL TABLE hidden (line STRING);
CREATE EXTERNAL TABLE nested (line STRING);
CREATE EXTERNAL TABLE header (line STRING) TBLPROPERTIES ('skip.header.line.count'='1');
CREATE EXTERNAL TABLE footer (line STRING) TBLPROPERTIES ('skip.footer.line.count'='2');
CREATE EXTERNAL TABLE sequence (line STRING) STORED AS SEQUENCEFILE;
CREATE EXTERNAL TABLE sequence_gz (line STRING) STORED AS SEQUENCEFILE;
CREATE EXTERNAL TABLE parquet_files (line STRING) STORED AS PARQUET;
CREATE EXTERNAL TABLE rc (line STRING) STORED AS RCFILE;
CREATE EXTERNAL TABLE avro (line STRING) STORED AS AVRO;
CREATE EXTERNAL TABLE days (line STRING) PARTITIONED BY (dt STRING);
CREATE EXTERNAL TABLE gaps (line STRING) PARTITIONED BY (dt INT);
CREATE EXTERNAL TABLE zipped_days (line STRING) PARTITIONED BY (dt INT);
MSCK REPAIR TABLE days;
MSCK REPAIR TABLE gaps;
MSCK REPAIR TABLE zipped_days;

-- Defaults
SELECT max(line) FROM small;
SELECT max(line) FROM single;
SELECT max(line) FROM large;
SELECT max(line) FROM medium;
SELECT max(line) FROM uneven;
SELECT max(line) FROM gzipped;
SELECT max(line) FROM tiny_gzipped;
SELECT max(line) FROM bzipped;
SELECT max(line) FROM mixed;
SELECT max(line) FROM with_empty;
SELECT max(line) FROM only_empty;
SELECT max(line) FROM no_files;
SELECT max(line) FROM hidden;
SELECT max(line) FROM header;
SELECT max(line) FROM footer;
SELECT max(line) FROM sequence;
SELECT max(line) FROM sequence_gz;
SELECT max(line) FROM parquet_files;
SELECT max(line) FROM rc;
SELECT max(line) FROM avro;
SELECT max(line) FROM days;
SELECT max(line) FROM days WHERE dt = '2024-01-04';
SELECT max(line) FROM days WHERE dt IN ('2024-01-01', '2024-01-04');
SELECT max(line) FROM days WHERE dt > '2024-01-01';
SELECT max(line) FROM days WHERE dt = 'never';
SELECT max(line) FROM gaps;
SELECT max(line) FROM gaps WHERE dt < 3;
SELECT max(line) FROM gaps WHERE dt IN (2, 3);
SELECT max(line) FROM zipped_days;

-- Queries that may need no job
SELECT * FROM small;
SELECT * FROM days WHERE dt = '2024-01-02';
SELECT upper(line) FROM small WHERE line <> '';
SELECT * FROM small LIMIT 5;
SELECT DISTINCT line FROM small;
SELECT * FROM small SORT BY line;
INSERT OVERWRITE TABLE single SELECT * FROM small;
SET hive.fetch.task.conversion.threshold=100;
SELECT * FROM small;
SELECT * FROM days WHERE dt = '2024-01-02';
SELECT upper(line) FROM small;
SELECT * FROM small WHERE line <> '';
SELECT * FROM small WHERE line <> '' LIMIT 5;
SET hive.fetch.task.conversion=minimal;
SELECT * FROM small;
SELECT upper(line) FROM small;
SET hive.fetch.task.conversion=none;
SELECT * FROM small;

-- Several tables in one job
SELECT line FROM small UNION ALL SELECT line FROM single;
SELECT line FROM single UNION ALL SELECT line FROM days;

-- The hint for HiveInputFormat
SET mapred.map.tasks=10;
SELECT max(line) FROM single;
SELECT max(line) FROM small;
SELECT max(line) FROM medium;
SELECT max(line) FROM days;
SELECT max(line) FROM days WHERE dt IN ('2024-01-01', '2024-01-04');
SELECT max(line) FROM gaps;
SELECT max(line) FROM sequence;
SELECT max(line) FROM rc;
SELECT max(line) FROM header;
SELECT max(line) FROM tiny_gzipped;

-- Smaller combined splits
SET mapreduce.job.maps=2;
SET mapred.max.split.size=64000000;
SELECT max(line) FROM large;
SELECT max(line) FROM medium;
SELECT max(line) FROM uneven;
SELECT max(line) FROM gzipped;
SELECT max(line) FROM bzipped;
SELECT max(line) FROM header;
SELECT max(line) FROM days;
SELECT max(line) FROM parquet_files;
SELECT max(line) FROM sequence_gz;
SELECT max(line) FROM avro;

-- Minimum sizes
SET mapreduce.input.fileinputformat.split.maxsize=256000000;
SET mapred.min.split.size=100000000;
SET mapred.min.split.size.per.node=100000000;
SET mapred.min.split.size.per.rack=100000000;
SELECT max(line) FROM small;
SELECT max(line) FROM large;
SELECT max(line) FROM medium;
SELECT max(line) FROM uneven;
SELECT max(line) FROM days;

-- A maximum of zero inherits the minimum
SET mapred.max.split.size=0;
SELECT max(line) FROM large;
SELECT max(line) FROM medium;

-- Mappers that keep to one partition
SET mapred.max.split.size=256000000;
SET mapred.min.split.size=1;
SET mapred.min.split.size.per.node=1;
SET mapred.min.split.size.per.rack=1;
SET hive.mapper.cannot.span.multiple.partitions=true;
SELECT max(line) FROM days;
SELECT max(line) FROM gaps;
SELECT max(line) FROM small;

-- Compressed text
SET hive.mapper.cannot.span.multiple.partitions=false;
SET hive.hadoop.supports.splittable.combineinputformat=true;
SELECT max(line) FROM gzipped;
SELECT max(line) FROM tiny_gzipped;
SELECT max(line) FROM bzipped;
SELECT max(line) FROM mixed;
SELECT max(line) FROM zipped_days;

-- Subfolders
SET mapred.input.dir.recursive=true;
SET hive.mapred.supports.subdirectories=true;
SELECT max(line) FROM nested;
