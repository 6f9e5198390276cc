import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec$;

/** Writes a log with Spark's own codec, and flushes after each event as Spark does. */
public class Compress {
  public static void main(String[] args) throws Exception {
    var codec = CompressionCodec$.MODULE$.createCodec(new SparkConf(), args[0]);
    try (OutputStream out = codec.compressedContinuousOutputStream(Files.newOutputStream(Paths.get(args[1])))) {
      for (String line : new String(System.in.readAllBytes(), "UTF-8").split("\n")) {
        out.write((line + "\n").getBytes("UTF-8"));
        out.flush();
      }
    }
  }
}
