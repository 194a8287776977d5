//! Finds the item of a list that the user has named on the command line.

/// The index of the item that `wanted` selects, by its number from 1 or by a part of its name. A number beyond the list
/// is taken as part of a name, like 4090.
pub fn by_number_or_name(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim().to_lowercase();
    let by_number = wanted.parse().ok().filter(|number| (1..=names.len()).contains(number)).map(|number| number - 1);
    by_number.or_else(|| names.iter().position(|name| name.to_lowercase().contains(&wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_is_found_by_its_number_or_a_part_of_its_name() {
        let names = ["Arc A310 on vulkan", "GeForce RTX 4090 on vulkan", "GeForce RTX 4090 on dx12"].map(String::from);
        let found =
            ["3", " geforce ", "4090 on DX12", "310", "4090", "5"].map(|wanted| by_number_or_name(&names, wanted));
        assert_eq!(found, [Some(2), Some(1), Some(2), Some(0), Some(1), None]);
    }
}
