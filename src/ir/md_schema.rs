//! The kinds of specialized metadata node, and the fields of each.

use std::sync::OnceLock;

use super::keywords;

#[derive(Clone, Copy, Debug)]
pub struct FieldSchema {
    pub name: &'static str,
    pub class: FieldClass,

    pub nullable: bool,
    /// The name, a colon and a space, then zeros. Copying or comparing a fixed length is much faster.
    pub label: [u8; 32],
}

/// What a field may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldClass {
    /// A number of at most this many bits.
    Unsigned(u8),
    /// A number of any size and sign.
    Integer,
    Bool,
    String,
    /// Numbers or words with this prefix, joined by `|`.
    Words(&'static str),
    /// Metadata or a number. Nodes are numbered in the order of this rank, not that of the text.
    Operand(u8),
    /// Metadata between braces.
    List,
    /// The whole of a `DIExpression`.
    Operations,
}

/// Each row lists a node's fields in opt's order, as `name:class`, with `!` after a required one
/// and `!!` if it cannot be null either. `@N` is an operand of rank N, and `PREFIX*` takes words.
macro_rules! schemas {
    ($($kind:ident = $keyword:literal: $fields:literal,)*) => {
        keywords! {
            /// The word before the parenthesis of a specialized node.
            MdKind { $($kind = $keyword,)* }
        }

        const ROWS: &[&str] = &[$($fields,)*];
    };
}

schemas! {
    Location = "DILocation":
        "line:u32 column:u16 scope:@0!! inlinedAt:@1 isImplicitCode:bool atomGroup:u64 atomRank:u8",
    Expression = "DIExpression": "operations:operations",
    AssignId = "DIAssignID": "",
    Generic = "GenericDINode": "tag:DW_TAG_*! header:string operands:list",
    Subrange = "DISubrange": "count:@0 lowerBound:@1 upperBound:@2 stride:@3",
    GenericSubrange = "DIGenericSubrange": "count:@0 lowerBound:@1 upperBound:@2 stride:@3",
    Enumerator = "DIEnumerator": "name:string! value:integer! isUnsigned:bool",
    BasicType = "DIBasicType":
        "tag:DW_TAG_* name:string size:@0 align:u32 dataSize:u32 encoding:DW_ATE_* num_extra_inhabitants:u32
         flags:DIFlag*",
    FixedPointType = "DIFixedPointType":
        "tag:DW_TAG_* name:string size:@0 align:u32 encoding:DW_ATE_* flags:DIFlag* kind:* factor:integer
         numerator:integer denominator:integer",
    StringType = "DIStringType":
        "tag:DW_TAG_* name:string stringLength:@1 stringLengthExpression:@2 stringLocationExpression:@3
         size:@0 align:u32 encoding:DW_ATE_*",
    DerivedType = "DIDerivedType":
        "tag:DW_TAG_*! name:string scope:@1 file:@0 line:u32 baseType:@4! size:@2 align:u32 offset:@3
         flags:DIFlag* extraData:@5 dwarfAddressSpace:u32 annotations:@6 ptrAuthKey:u8
         ptrAuthIsAddressDiscriminated:bool ptrAuthExtraDiscriminator:u16 ptrAuthIsaPointer:bool
         ptrAuthAuthenticatesNullValues:bool",
    SubrangeType = "DISubrangeType":
        "name:string scope:@1 file:@0 line:u32 size:@2 align:u32 flags:DIFlag* baseType:@3 lowerBound:@4
         upperBound:@5 stride:@6 bias:@7",
    CompositeType = "DICompositeType":
        "tag:DW_TAG_*! name:string scope:@1 file:@0 line:u32 baseType:@4 size:@2 align:u32 offset:@3
         num_extra_inhabitants:u32 flags:DIFlag* elements:@5 runtimeLang:DW_LANG_* vtableHolder:@6
         templateParams:@7 identifier:string discriminator:@8 dataLocation:@9 associated:@10 allocated:@11
         rank:@12 annotations:@13 specification:@14 enumKind:DW_APPLE_ENUM_KIND_* bitStride:@15",
    SubroutineType = "DISubroutineType": "flags:DIFlag* cc:DW_CC_* types:@0!",
    File = "DIFile": "filename:string! directory:string! checksumkind:CSK_* checksum:string source:string",
    CompileUnit = "DICompileUnit":
        "language:DW_LANG_* sourceLanguageName:DW_LNAME_* sourceLanguageVersion:u32 file:@0!! producer:string
         isOptimized:bool flags:string runtimeVersion:u32 splitDebugFilename:string emissionKind:* enums:@1
         retainedTypes:@2 globals:@3 imports:@4 macros:@5 dwoId:u64 splitDebugInlining:bool
         debugInfoForProfiling:bool nameTableKind:* rangesBaseAddress:bool sysroot:string sdk:string",
    Subprogram = "DISubprogram":
        "name:string linkageName:string scope:@1 file:@0 line:u32 type:@2 isLocal:bool isDefinition:bool
         scopeLine:u32 containingType:@6 virtuality:DW_VIRTUALITY_* virtualIndex:u32 thisAdjustment:integer
         flags:DIFlag* spFlags:DISPFlag* isOptimized:bool unit:@3 templateParams:@7 declaration:@4
         retainedNodes:@5 thrownTypes:@8 annotations:@9 targetFuncName:string keyInstructions:bool",
    LexicalBlock = "DILexicalBlock": "scope:@1!! file:@0 line:u32 column:u16",
    LexicalBlockFile = "DILexicalBlockFile": "scope:@1!! file:@0 discriminator:u32!",
    Namespace = "DINamespace": "name:string scope:@0! exportSymbols:bool",
    CommonBlock = "DICommonBlock": "scope:@0! declaration:@1 name:string file:@2 line:u32",
    Module = "DIModule":
        "scope:@1! name:string! configMacros:string includePath:string apinotes:string file:@0 line:u32
         isDecl:bool",
    TemplateTypeParameter = "DITemplateTypeParameter": "name:string type:@0! defaulted:bool",
    TemplateValueParameter = "DITemplateValueParameter":
        "tag:DW_TAG_* name:string type:@0 defaulted:bool value:@1!",
    GlobalVariable = "DIGlobalVariable":
        "name:string linkageName:string scope:@0 file:@1 line:u32 type:@2 isLocal:bool isDefinition:bool
         declaration:@3 templateParams:@4 align:u32 annotations:@5",
    GlobalVariableExpression = "DIGlobalVariableExpression": "var:@0! expr:@1!",
    LocalVariable = "DILocalVariable":
        "name:string arg:u16 scope:@0!! file:@1 line:u32 type:@2 flags:DIFlag* align:u32 annotations:@3",
    Label = "DILabel":
        "scope:@0!! name:string! file:@1! line:u32! column:u16 isArtificial:bool coroSuspendIdx:u32",
    ObjCProperty = "DIObjCProperty":
        "name:string file:@0 line:u32 setter:string getter:string attributes:u32 type:@1",
    ImportedEntity = "DIImportedEntity":
        "tag:DW_TAG_*! name:string scope:@0! entity:@1 file:@2 line:u32 elements:@3",
    Macro = "DIMacro": "type:DW_MACINFO_*! line:u32 name:string! value:string",
    MacroFile = "DIMacroFile": "type:DW_MACINFO_* line:u32 file:@0! nodes:@1",
}

impl MdKind {
    /// A field is known by its place in this list.
    #[inline]
    pub fn fields(self) -> &'static [FieldSchema] {
        &self.schema().0
    }

    /// A bit for each field that a node must have.
    #[inline]
    pub fn required_fields(self) -> u64 {
        self.schema().1
    }

    #[inline]
    fn schema(self) -> &'static (Vec<FieldSchema>, u64) {
        static PARSED: [OnceLock<(Vec<FieldSchema>, u64)>; ROWS.len()] =
            [const { OnceLock::new() }; ROWS.len()];
        PARSED[self as usize].get_or_init(|| {
            let entries = ROWS[self as usize].split_ascii_whitespace();
            let required =
                entries.clone().enumerate().map(|(index, entry)| u64::from(entry.ends_with('!')) << index);
            (entries.map(FieldSchema::new).collect(), required.sum())
        })
    }

    pub fn field_index(self, name: &str) -> Option<usize> {
        self.fields().iter().position(|field| field.name == name)
    }
}

impl FieldSchema {
    fn new(entry: &'static str) -> Self {
        let (name, class) = entry.trim_end_matches('!').split_once(':').expect("a field has a class");
        let number = |class: &str| class[1..].parse().expect("the class ends in a number");
        let class = match class {
            "integer" => FieldClass::Integer,
            "bool" => FieldClass::Bool,
            "string" => FieldClass::String,
            "list" => FieldClass::List,
            "operations" => FieldClass::Operations,
            _ if class.ends_with('*') => FieldClass::Words(class.trim_end_matches('*')),
            _ if class.starts_with('@') => FieldClass::Operand(number(class)),
            _ => FieldClass::Unsigned(number(class)),
        };
        let mut label = [0; 32];
        label.iter_mut().zip(name.bytes().chain(*b": ")).for_each(|(place, byte)| *place = byte);
        Self { name, label, class, nullable: !entry.ends_with("!!") }
    }
}
