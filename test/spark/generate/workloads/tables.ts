// Tables as people have them: nested, skewed, in the order of time or of a key, and in snapshots. They need Spark 3.1.
import { randomBelow as below } from "../shared-data";

/** From 1 up to a bound, the small ones far more often. */
const skewed = (bound, salt, id = "id") =>
  `CAST(floor(pow(${bound}, ${below(100_000, salt, id)} / 100000d)) AS long)`;
const word = (words, salt) => {
  const list = words.split(" ");
  return `array(${list.map((each) => `'${each}'`)})[CAST(${skewed(list.length + 1, salt)} - 1 AS int)]`;
};
const time = (seconds) => `timestamp_seconds(1704067200 + ${seconds})`;
const january = (seconds) => time(`366 * 86400 + ${seconds}`);
const list = (length, element) => `transform(sequence(1, CAST(${length} AS int)), x -> ${element})`;
const money = (salt) => `CAST(${below(9000, salt)} / 100 + 3 AS decimal(10, 2))`;
const tripId = "concat('t-', md5(CAST(id AS string)))";
const startedAt = january(`id * 10 + ${below(600, "late")}`);

const table = (name, format, rows, files, columns, more = {}) => ({
  name,
  format,
  rows,
  files,
  columns: Object.entries(columns).map(([column, sql]) => ({ name: column, sql })),
  ...more,
});

export const RIDES_TABLES = [
  table(
    "trips",
    "parquet",
    240_000,
    3,
    {
      trip_id: tripId,
      rider_id: skewed(60_000, "rider"),
      driver_id: below(3000, "driver"),
      started_at: startedAt,
      fare: money("fare"),
      tip: `IF(${below(4, "tips")} = 0, CAST(${below(900, "tip")} / 100 AS decimal(10, 2)), NULL)`,
      city: word("london paris berlin madrid rome vienna oslo lisbon", "city"),
      status: word("completed cancelled no_show disputed", "status"),
      pickup: `named_struct('lat', 48 + ${below(1e6, "lat")} / 1e6, 'lon', 2 + ${below(1e6, "lon")} / 1e6, 'zone', concat('Z', ${below(400, "zone")}))`,
      tags: list(`1 + ${below(4, "tags")}`, `concat('promo_', ${below(50, "tag", "id, x")})`),
      props: `map('app', concat('5.', ${below(12, "app")}), 'os', ${word("android ios", "os")})`,
      km: `${below(40_000, "km")} / 1000d`,
      dt: `to_date(${startedAt})`,
    },
    { partitionBy: "dt" },
  ),
  table("riders", "parquet", 60_000, 2, {
    rider_id: "id + 1",
    email: "concat('user', id, '@', array('a.example', 'mail.example', 'corp.example')[CAST(id % 3 AS int)])",
    name: "initcap(substr(sha1(CAST(id AS string)), 1, 9))",
    signup: `date_add(DATE '2020-01-01', ${below(1800, "signup")})`,
    plan: word("free plus business", "plan"),
    active: `${below(10, "active")} > 1`,
  }),
  table(
    "drivers",
    "csv",
    3000,
    1,
    {
      driver_id: "id",
      driver: "concat('Driver ', id)",
      make: word("hatchback saloon estate electric van", "make"),
      rating: `3 + ${below(200, "rating")} / 100d`,
    },
    { infers: true },
  ),
  table(
    "pings",
    "json",
    150_000,
    2,
    {
      device: `concat('dev-', lpad(${below(2500, "device")}, 6, '0'))`,
      ts: "1735689600000 + id * 5000",
      event: word("ping move stop alert reboot", "event"),
      m: `named_struct('speed', ${below(1300, "speed")} / 10d, 'battery', ${below(101, "battery")})`,
      msg: `IF(${below(20, "fails")} = 0, concat('error code ', ${below(70, "code")}, ' in module ', ${below(9, "module")}), NULL)`,
    },
    { compression: "gzip" },
  ),
  table("access", "text", 120_000, 2, {
    value: `concat('10.', ${below(4, "a")}, '.', ${below(60, "b")}, '.', ${below(250, "c")}, ' - - [', date_format(${january("id * 3")}, 'dd/MMM/yyyy:HH:mm:ss'), '] "GET /', ${word("home search trip account help", "page")}, '/', ${skewed(20_000, "url")}, ' HTTP/1.1" ', ${word("200 304 404 500", "code")}, ' ', ${below(50_000, "size")})`,
  }),
  table("payments", "orc", 200_000, 3, {
    payment_id: "id",
    trip_id: tripId,
    amount: money("amount"),
    method: word("card wallet cash voucher", "method"),
    currency: word("EUR GBP NOK", "currency"),
    paid_at: january("1000 + id * 10"),
  }),
  table("reviews", "csv", 40_000, 2, {
    review_id: "id",
    driver_id: below(3000, "reviewed"),
    stars: `6 - ${skewed(6, "stars")}`,
    text: `array_join(${list(`4 + ${below(25, "words")}`, `concat('w', conv(7919 * ${skewed(8000, "word", "id, x")}, 10, 36))`)}, ' ')`,
  }),
];

const feature = (n) =>
  [
    `IF(${below(10, `no ${n}`)} < 8, NULL, ${below(1000, `f${n}`)} / 10d)`,
    below(2, `f${n}`),
    word("low medium high", `f${n}`),
  ][n % 3];

export const RETAIL_TABLES = [
  table("carts", "json", 50_000, 3, {
    cart_id: "id",
    user_id: `IF(${below(3, "guest")} = 0, NULL, ${below(20_000, "user")})`,
    created: `concat(replace(CAST(${time(below(31e6, "created"))} AS string), ' ', 'T'), 'Z')`,
    items: list(
      skewed(9, "items"),
      `named_struct('sku', concat('SKU-', ${skewed(9000, "sku", "id, x")}), 'qty', 1 + ${below(3, "qty", "id, x")}, 'price', ${below(20_000, "price", "id, x")} / 100d)`,
    ),
    ship: `named_struct('country', ${word("US DE FR GB JP BR", "country")}, 'geo', named_struct('city', concat('City', ${skewed(900, "city")}), 'zip', CAST(10000 + ${below(8000, "zip")} AS string)))`,
  }),
  table("events", "parquet", 400_000, 40, {
    user_id: "id DIV 16",
    session: "concat('s', id DIV 5)",
    ts: time(`${below(31e6, "start", "id DIV 5")} + id % 5 * 40`),
    action: word("view click add buy", "action"),
    sku: `concat('SKU-', ${skewed(9000, "seen")})`,
    url: `concat('https://shop.example/', ${word("p p c search", "path")}, '/', ${skewed(30_000, "page")}, '?utm_source=', ${word("search mail social other", "source")})`,
    payload: `to_json(named_struct('ab', ${word("a b c", "ab")}, 'ms', ${below(3000, "ms")}, 'ref', concat('r', ${below(5000, "ref")})))`,
  }),
  table("catalog", "parquet", 9000, 1, {
    sku: "concat('SKU-', id + 1)",
    category: `concat('cat', ${skewed(60, "category")})`,
    brand: `concat('brand', ${below(400, "brand")})`,
    embedding: list(96, `CAST(${below(1e5, "axis", "id, x")} / 1e5 AS float)`),
    list_price: `${below(20_000, "list")} / 100d`,
  }),
  table(
    "ledger",
    "csv",
    160_000,
    4,
    {
      txn: "id",
      account: `concat('ACC', lpad(${below(12_000, "account")}, 8, '0'))`,
      booked: "date_add(DATE '2023-01-01', CAST(id / 220 AS int))",
      at: `CAST(${time("id * 392 - 365 * 86400")} AS string)`,
      amount: `round(exp(${below(900, "amount")} / 100d), 2)`,
      kind: word("debit credit fee refund", "kind"),
      merchant: `concat('M', ${skewed(4000, "merchant")})`,
    },
    { infers: true },
  ),
  table("profiles", "parquet", 30_000, 2, {
    user_id: "id",
    segment: word("new loyal lapsed vip", "segment"),
    valid_from: `date_add(DATE '2021-01-01', ${below(900, "valid")})`,
    ...Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`f${at + 1}`, feature(at + 1)])),
  }),
  table(
    "stock",
    "parquet",
    216_000,
    1,
    {
      store: "CAST(id % 60 AS int)",
      sku: "concat('SKU-', 1 + id DIV 60 % 300)",
      on_hand: below(40, "on hand"),
      year: "2024",
      month: "1 + id DIV 18000",
    },
    { partitionBy: ["year", "month"] },
  ),
];
