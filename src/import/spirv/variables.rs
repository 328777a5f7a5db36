//! The built-in variables, which producers write as global variables or as calls.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::name::Name;
use super::opencl::{self, Outcome};
use super::row::Row;
use super::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::Opcode::{LLVMAddrSpaceCast, LLVMBitCast, LLVMGetElementPtr, LLVMLoad};
use crate::llvm::{Builder, Function, ModuleExt, Symbol, SymbolKind, Value, remove_from_used_lists};
use crate::pass_api::{Error, Result};
use crate::signature::Scalar;

/// The builtin that gives a variable's value.
#[derive(Clone, Copy)]
enum Query {
    /// It takes an axis, and gives one of three components.
    PerAxis(&'static str),
    Whole(&'static str),
}

fn query_for(name: &Name) -> Option<Query> {
    use Query::*;
    let variable = name.opcode.strip_prefix("BuiltIn").unwrap_or(&name.opcode);
    Some(match variable.strip_suffix("KHR").unwrap_or(variable) {
        "GlobalInvocationId" => PerAxis("get_global_id"),
        "GlobalSize" => PerAxis("get_global_size"),
        "GlobalOffset" => PerAxis("get_global_offset"),
        "LocalInvocationId" => PerAxis("get_local_id"),
        "WorkgroupSize" => PerAxis("get_local_size"),
        "EnqueuedWorkgroupSize" => PerAxis("get_enqueued_local_size"),
        "WorkgroupId" => PerAxis("get_group_id"),
        "NumWorkgroups" => PerAxis("get_num_groups"),
        "WorkDim" => Whole("get_work_dim"),
        "GlobalLinearId" => Whole("get_global_linear_id"),
        "LocalInvocationIndex" => Whole("get_local_linear_id"),
        "SubgroupSize" => Whole("get_sub_group_size"),
        "SubgroupMaxSize" => Whole("get_max_sub_group_size"),
        "NumSubgroups" => Whole("get_num_sub_groups"),
        "NumEnqueuedSubgroups" => Whole("get_enqueued_num_sub_groups"),
        "SubgroupId" => Whole("get_sub_group_id"),
        "SubgroupLocalInvocationId" => Whole("get_sub_group_local_id"),
        "SubgroupEqMask" => Whole("get_sub_group_eq_mask"),
        "SubgroupGeMask" => Whole("get_sub_group_ge_mask"),
        "SubgroupGtMask" => Whole("get_sub_group_gt_mask"),
        "SubgroupLeMask" => Whole("get_sub_group_le_mask"),
        "SubgroupLtMask" => Whole("get_sub_group_lt_mask"),
        _ => return None,
    })
}

impl Query {
    /// All of the variable.
    fn value<'a>(self, builder: &'a Builder<'a>) -> Outcome<Expr<'a>> {
        let Self::PerAxis(_) = self else { return opencl::call(builder, self.builtin(), &[]) };
        let mut components = Vec::new();
        for axis in 0..3 {
            components.push(self.component(Expr::from_ir(builder, builder.i32(axis)))?);
        }
        Ok(Expr::gather(components))
    }

    fn component(self, index: Expr) -> Outcome<Expr> {
        let builder = index.builder;
        if let Self::PerAxis(builtin) = self {
            return opencl::call(builder, builtin, &[index.into()]);
        }
        let whole = self.value(builder)?;
        if !whole.ty.is_vector() || index.ty.is_vector() {
            return Err("the variable has no such component".to_owned());
        }
        Ok(Expr::from_ir(builder, builder.extract_lane(whole.value, index.value)))
    }

    fn builtin(self) -> &'static str {
        let (Self::PerAxis(builtin) | Self::Whole(builtin)) = self;
        builtin
    }
}

/// The row for a variable that is written as a call.
pub fn call_row(name: &Name) -> Option<&'static Row> {
    static ROW: Row = Row::new("", translate_call);
    query_for(name).map(|_| &ROW)
}

fn translate_call(site: Site) -> Outcome<Expr> {
    let query = query_for(site.name).expect("the row accepted the name");
    let value = match (site.name.axis, site.operands) {
        (Some(axis), _) => query.component(site.uint_constant(axis))?,
        (None, []) => query.value(site.builder)?,
        (None, _) => query.component(site.uint(0)?)?,
    };
    // Producers differ in the widths that they give to the variables.
    let declared = site.result_type().ok().filter(|ty| ty.scalar.is_integer() && ty.lanes == value.ty.lanes);
    Ok(declared.map_or(value, |ty| value.convert(ty.scalar)))
}

fn query_of_variable(symbol: Symbol) -> Option<Query> {
    if symbol.kind() != SymbolKind::Variable || symbol.is_defined_here() {
        return None;
    }
    query_for(&Name::parse(&symbol.name())?)
}

pub fn is_known(variable: Symbol) -> bool {
    query_of_variable(variable).is_some()
}

/// Replaces the variables with calls. Returns whether the module had any.
pub fn replace_loads(module: &Module) -> Result<bool> {
    let variables = Vec::from_iter(module.symbols().filter(|&symbol| is_known(symbol)));
    if variables.is_empty() {
        return Ok(false);
    }
    let queries: HashMap<_, _> = variables.iter().map(|&it| (it.value(), query_of_variable(it))).collect();
    for load in Vec::from_iter(module.definitions().flat_map(Function::instructions)) {
        let Some(address) = load.operand(0).filter(|_| load.opcode() == Some(LLVMLoad)) else { continue };
        let object = address.underlying_object();
        if let (Some(&Some(query)), Some(variable)) = (queries.get(&object), object.as_symbol()) {
            let fail = |cause| Error::at(load, format!("cannot read {}: {cause}", variable.name()));
            replace_load(load, variable, query).map_err(fail)?;
        }
    }
    remove_from_used_lists(module, &variables);
    for variable in variables {
        erase_unused_addresses(variable.value());
        if variable.is_used() {
            return Err(
                format!("{} may only be loaded from, not written or passed on", variable.name()).into()
            );
        }
        variable.erase();
    }
    Ok(true)
}

/// A load may take any part of the variable, so it reads a copy on the stack, which the optimiser then removes.
fn replace_load<'c>(load: Value<'c>, variable: Symbol<'c>, query: Query) -> Outcome<()> {
    let builder = Builder::before(load);
    let declared = variable.value_type();
    let element = if declared.array_length().is_some() { declared.parts()[0] } else { declared.element() };
    let scalar = Scalar::of_lanes(element).filter(|scalar| scalar.is_integer() && element.lanes().is_none());
    let scalar = scalar.ok_or_else(|| format!("it is declared as {declared}, which holds no integers"))?;

    // Clang loads a vector of three as one of four.
    let copy = builder.alloca(element.array(4));
    for (index, component) in (0..).zip(query.value(&builder)?.convert(scalar).lanes()) {
        let address = builder.element_address(element, copy, builder.i32(index));
        builder.store(builder.adopt(component.value), address, scalar.bits() / 8);
    }
    let address = rebase(&builder, load.operand(0).expect("a load has an address"), variable, copy)?;
    load.replace_all_uses_with(builder.load(load.ty(), address, 1));
    load.erase();
    Ok(())
}

/// The address that is to `copy` what `address` is to `variable`.
fn rebase<'c>(
    builder: &Builder<'c>,
    address: Value<'c>,
    variable: Symbol<'c>,
    copy: Value<'c>,
) -> Outcome<Value<'c>> {
    let rebase_operand = || rebase(builder, address.operand(0).expect("it has a base"), variable, copy);
    match address.opcode() {
        _ if address == variable.value() => Ok(copy),
        Some(LLVMAddrSpaceCast | LLVMBitCast) => rebase_operand(),
        Some(LLVMGetElementPtr) => Ok(builder.copy_with_base(address, rebase_operand()?)),
        _ => Err("its address goes through more than casts and offsets".to_owned()),
    }
}

/// Erases the casts and offsets of `variable` that lead to no other use.
fn erase_unused_addresses(variable: Value) {
    let (mut addresses, mut seen, mut next) = (vec![variable], HashSet::new(), 0);
    while let Some(&address) = addresses.get(next) {
        next += 1;
        let is_address =
            |user: &Value| matches!(user.opcode(), Some(LLVMAddrSpaceCast | LLVMBitCast | LLVMGetElementPtr));
        addresses.extend(address.users().filter(|user| is_address(user) && seen.insert(*user)));
    }
    // Each was found after its base.
    for address in addresses.into_iter().rev() {
        if !address.is_constant() && !address.is_used() {
            address.erase();
        }
    }
}
