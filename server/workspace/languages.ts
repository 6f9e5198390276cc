/** The files that get predictions. */
export const JOB_FILE = /\.(scala|sc|hql)$/;

export const SCALA_FILE = /\.(scala|sc)$/;

export const HIVE_FILE = /\.hql$/;
