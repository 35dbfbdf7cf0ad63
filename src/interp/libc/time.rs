//! `<time.h>`. The local time zone is UTC.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Datelike, NaiveDate, TimeDelta, Timelike, Utc};

use super::call::{Call, Outcome, Returned, Table, number, word};
use super::errno;
use crate::interp::stop::Stop;
use crate::ir::{Mode, Value};

pub(super) const FUNCTIONS: Table = &[
    ("time", time),
    ("clock", |c| number(elapsed(c).as_micros() as i64)),
    ("timespec_get", timespec_get),
    ("clock_gettime", clock_gettime),
    ("difftime", |c| Ok(Returned::Scalar(((c.value(0)?.signed() - c.value(1)?.signed()) as f64).into()))),
    ("gmtime localtime", gmtime),
    ("gmtime_r localtime_r", |c| break_down(c, c.word(1)?)),
    ("mktime timegm", mktime),
    ("strftime", strftime),
    ("asctime", |c| as_line(c, read_fields(c, c.word(0)?)?)),
    ("ctime", |c| as_line(c, read_seconds(c)?)),
];

/// Where the repeatable clock starts: the first second of the year 2000.
const FIXED_START: Duration = Duration::from_secs(946_684_800);
/// The size of a `struct tm`, which has nine `int`s, an offset and the zone's name.
const TM_SIZE: u64 = 56;

/// The time since the run began. The repeatable clock gains a millisecond whenever it is read, so that waiting ends,
/// and so that no optimisation changes what it says.
fn elapsed(c: &mut Call) -> Duration {
    c.process.clock_readings += 1;
    match c.process.started {
        Some(started) => started.elapsed(),
        None => Duration::from_millis(c.process.clock_readings),
    }
}

/// The time since 1970.
fn now(c: &mut Call) -> Duration {
    match c.process.started {
        Some(_) => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        None => FIXED_START + elapsed(c),
    }
}

fn store_longs(c: &mut Call, address: u64, numbers: &[i64]) -> Result<(), Stop> {
    for (index, &number) in (0..).zip(numbers) {
        let value = c.process.long(number);
        c.memory().store(address.wrapping_add(index * value.mode().bytes()), value)?;
    }
    Ok(())
}

fn time(c: &mut Call) -> Outcome {
    let seconds = now(c).as_secs() as i64;
    if c.word(0)? != 0 {
        store_longs(c, c.word(0)?, &[seconds])?;
    }
    number(seconds)
}

fn store_timespec(c: &mut Call, address: u64, time: Duration) -> Result<(), Stop> {
    store_longs(c, address, &[time.as_secs() as i64, time.subsec_nanos().into()])
}

fn timespec_get(c: &mut Call) -> Outcome {
    let time = now(c);
    store_timespec(c, c.word(0)?, time)?;
    number(c.int(1)?)
}

fn clock_gettime(c: &mut Call) -> Outcome {
    const REAL_TIME: i64 = 0;
    let time = if c.int(0)? == REAL_TIME { now(c) } else { elapsed(c) };
    store_timespec(c, c.word(1)?, time)?;
    number(0)
}

/// The moment of the `time_t` that the first argument points to; `None` if it is out of range.
fn read_seconds(c: &Call) -> Result<Option<DateTime<Utc>>, Stop> {
    let seconds = c.process.memory.load(c.word(0)?, c.process.target.offset())?;
    Ok(DateTime::from_timestamp(seconds.signed() as i64, 0))
}

/// The moment of a `struct tm`, whose fields may be beyond their usual ranges; `None` if it is out of range.
fn read_fields(c: &Call, address: u64) -> Result<Option<DateTime<Utc>>, Stop> {
    let mut fields = [0; 6];
    for (index, field) in (0..).zip(&mut fields) {
        *field = c.process.memory.load(address.wrapping_add(4 * index), Mode::I32)?.signed() as i64;
    }
    let [second, minute, hour, day, month, years_since_1900] = fields;
    let Ok(year) = i32::try_from(1900 + years_since_1900 + month.div_euclid(12)) else { return Ok(None) };
    let Some(first_day) = NaiveDate::from_ymd_opt(year, month.rem_euclid(12) as u32 + 1, 1) else { return Ok(None) };
    let into_month = TimeDelta::seconds((((day - 1) * 24 + hour) * 60 + minute) * 60 + second);
    Ok(first_day.and_time(chrono::NaiveTime::MIN).and_utc().checked_add_signed(into_month))
}

fn write_fields(c: &mut Call, address: u64, moment: DateTime<Utc>) -> Result<(), Stop> {
    let is_summer_time = 0;
    let fields = [
        moment.second() as i32,
        moment.minute() as i32,
        moment.hour() as i32,
        moment.day() as i32,
        moment.month0() as i32,
        moment.year() - 1900,
        moment.weekday().num_days_from_sunday() as i32,
        moment.ordinal0() as i32,
        is_summer_time,
    ];
    for (index, field) in (0..).zip(fields) {
        c.memory().store(address.wrapping_add(4 * index), Value::from(field))?;
    }
    let after_fields = (4 * fields.len() as u64).next_multiple_of(c.process.target.pointer.bytes());
    let zone = c.process.static_string(b"UTC")?;
    store_longs(c, address + after_fields, &[0, zone.cast_signed()])
}

fn gmtime(c: &mut Call) -> Outcome {
    let room = c.process.static_object("tm", TM_SIZE)?;
    break_down(c, room)
}

fn break_down(c: &mut Call, room: u64) -> Outcome {
    let Some(moment) = read_seconds(c)? else { return c.fail(errno::OVERFLOW, 0) };
    write_fields(c, room, moment)?;
    word(room)
}

fn mktime(c: &mut Call) -> Outcome {
    let Some(moment) = read_fields(c, c.word(0)?)? else { return c.fail(errno::OVERFLOW, -1) };
    write_fields(c, c.word(0)?, moment)?;
    number(moment.timestamp())
}

/// Expands the conversions one by one, since the bytes between them need not be UTF-8. An unknown one stays as it is.
fn expand(mut format: &[u8], moment: DateTime<Utc>) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' {
            out.push(byte);
            continue;
        }
        let mut conversion = String::from("%");
        while let Some(&next) = format.split_off_first() {
            // `E` and `O` ask for a locale's other forms, and this locale has none.
            if !b"EO".contains(&next) {
                conversion.push(next.into());
            }
            if !b"EO-_0".contains(&next) {
                break;
            }
        }
        let mut text = String::new();
        let is_known = write!(text, "{}", moment.format(&conversion)).is_ok();
        out.extend(if is_known { text.bytes() } else { conversion.bytes() });
    }
    out
}

fn strftime(c: &mut Call) -> Outcome {
    let Some(moment) = read_fields(c, c.word(3)?)? else { return word(0) };
    let text = expand(c.text(2)?, moment);
    if text.len() as u64 >= c.word(1)? {
        return word(0);
    }
    let room = c.word(0)?;
    c.memory().put_string(room, &text)?;
    word(text.len() as u64)
}

fn as_line(c: &mut Call, moment: Option<DateTime<Utc>>) -> Outcome {
    let Some(moment) = moment else { return c.fail(errno::OVERFLOW, 0) };
    let room = c.process.static_object("asctime", 64)?;
    c.memory().put_string(room, &expand(b"%a %b %e %H:%M:%S %Y\n", moment))?;
    word(room)
}
