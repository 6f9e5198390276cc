import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.mr.ExecDriver;
import org.apache.hadoop.hive.ql.exec.mr.ExecMapper;
import org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
import org.apache.hadoop.hive.ql.io.HiveInputFormat;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.mapred.JobConf;

/**
 * Runs a script of one statement a line on an embedded Hive. A query is compiled but not run: its
 * first job is handed to both planners, and their split counts are printed behind "@@".
 */
public class PlannerProbe {
  public static void main(String[] args) throws Exception {
    HiveConf conf = new HiveConf(SessionState.class);
    SessionState.start(conf);
    List<String> lines = Files.readAllLines(Paths.get(args[0]), StandardCharsets.UTF_8);
    for (int index = 0; index < lines.size(); index++) {
      String statement = lines.get(index).replaceAll(";$", "");
      if (statement.isEmpty() || statement.startsWith("--")) continue;
      if (statement.startsWith("SET ")) {
        String[] setting = statement.substring(4).split("=", 2);
        conf.set(setting[0], setting[1]);
      } else if (statement.matches("(SELECT|INSERT) .*")) {
        System.out.println("@@" + (index + 1) + " " + plan(conf, statement));
      } else if (new Driver(conf).run(statement).getResponseCode() != 0) {
        throw new IllegalStateException("Hive refused " + statement);
      }
    }
    System.exit(0);
  }

  private static String plan(HiveConf conf, String query) throws Exception {
    Driver driver = new Driver(conf);
    if (driver.compile(query) != 0) throw new IllegalStateException("Hive refused " + query);
    List<ExecDriver> jobs = Utilities.getMRTasks(driver.getPlan().getRootTasks());
    if (jobs.isEmpty()) return "0 0";
    JobConf job = prepare(conf, jobs.get(0).getWork());
    return splits(job, new CombineHiveInputFormat<>()) + " " + splits(job, new HiveInputFormat<>());
  }

  /** Sets a job up as ExecDriver does. */
  private static JobConf prepare(HiveConf conf, MapredWork work) throws Exception {
    JobConf job = new JobConf(conf, ExecDriver.class);
    job.setMapperClass(ExecMapper.class);
    Context context = new Context(job);
    MapWork map = work.getMapWork();
    Utilities.setInputPaths(job, Utilities.getInputPaths(job, map, context.getMRTmpPath(), context, false));
    Utilities.setMapRedWork(job, work, context.getMRTmpPath());
    return job;
  }

  /** Asks for splits as MapReduce's JobSubmitter does. */
  private static int splits(JobConf prepared, HiveInputFormat<?, ?> planner) throws Exception {
    JobConf job = new JobConf(prepared);
    planner.configure(job);
    return planner.getSplits(job, job.getNumMapTasks()).length;
  }
}
