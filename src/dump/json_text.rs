//! A serializer for the rows of a report, which writes the same text as serde_json's.
//!
//! That one looks for escapes in every key, which would be a quarter of the cost of statistics. Here the names of fields
//! are known to need none. Whatever is rare in a report is left to serde_json.

use serde::Serialize;
use serde::ser::{Error as _, Impossible, SerializeMap, SerializeSeq, SerializeStruct, Serializer};
use serde_json::{Error, Result};

use crate::digits;

static NEEDS_ESCAPE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte as usize] = matches!(byte, ..b' ' | b'"' | b'\\');
        byte += 1;
    }
    table
};

/// Appends to a text.
pub(super) struct JsonText<'t>(pub &'t mut Vec<u8>);

impl JsonText<'_> {
    #[inline(always)]
    fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes an item and a comma.
    #[inline(always)]
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        value.serialize(&mut *self)?;
        self.push(b",")
    }

    /// Ends a list or an object, in place of its last comma.
    fn close(&mut self, bracket: &[u8]) -> Result<()> {
        self.0.pop_if(|last| *last == b',');
        self.push(bracket)
    }
}

macro_rules! integers {
    ($($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, number: $type) -> Result<()> {
            digits::write(self.0, number);
            Ok(())
        }
    )*};
}

macro_rules! by_serde_json {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<()> {
            serde_json::Serializer::new(&mut *self.0).$method($($argument),*)
        }
    )*};
}

macro_rules! not_in_reports {
    ($($method:ident($($type:ty),*))*) => {$(
        fn $method(self, $(_: $type),*) -> Result<Impossible<(), Error>> {
            Err(Error::custom("a report has no tuples, and no variants with fields"))
        }
    )*};
}

impl Serializer for &mut JsonText<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Impossible<(), Error>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);

    by_serde_json! {
        serialize_bool(value: bool)
        serialize_f32(value: f32)
        serialize_f64(value: f64)
        serialize_char(value: char)
        serialize_bytes(value: &[u8])
        serialize_none()
        serialize_unit()
        serialize_unit_struct(name: &'static str)
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str)
    }

    not_in_reports! {
        serialize_tuple(usize)
        serialize_tuple_struct(&'static str, usize)
        serialize_tuple_variant(&'static str, u32, &'static str, usize)
        serialize_struct_variant(&'static str, u32, &'static str, usize)
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result<()> {
        if text.bytes().any(|byte| NEEDS_ESCAPE[usize::from(byte)]) {
            return serde_json::to_writer(&mut *self.0, text);
        }
        self.push(b"\"")?;
        self.push(text.as_bytes())?;
        self.push(b"\"")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        serde_json::Serializer::new(&mut *self.0).serialize_newtype_variant(name, index, variant, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        self.push(b"[")?;
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self> {
        self.push(b"{")?;
        Ok(self)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self> {
        self.serialize_map(None)
    }
}

impl SerializeSeq for &mut JsonText<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.item(value)
    }

    fn end(self) -> Result<()> {
        self.close(b"]")
    }
}

/// The keys of a report's maps are all strings.
impl SerializeMap for &mut JsonText<'_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        key.serialize(&mut **self)?;
        self.push(b":")
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.item(value)
    }

    fn end(self) -> Result<()> {
        self.close(b"}")
    }
}

impl SerializeStruct for &mut JsonText<'_> {
    type Ok = ();
    type Error = Error;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
        self.push(b"\"")?;
        self.push(key.as_bytes())?;
        self.push(b"\":")?;
        self.item(value)
    }

    fn end(self) -> Result<()> {
        self.close(b"}")
    }
}
