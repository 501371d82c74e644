<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">
<DescriptorRecordSet>
<DescriptorRecord>
<DescriptorUI>D990001</DescriptorUI><DescriptorName><String>Fizzing, Nasal</String></DescriptorName>
<TreeNumberList><TreeNumber>C23.888.852.999</TreeNumber></TreeNumberList>
</DescriptorRecord>
<DescriptorRecord>
<DescriptorUI>D990002</DescriptorUI><DescriptorName><String>Atlantis</String></DescriptorName>
<TreeNumberList><TreeNumber>Z01.999</TreeNumber></TreeNumberList>
</DescriptorRecord>
</DescriptorRecordSet>
